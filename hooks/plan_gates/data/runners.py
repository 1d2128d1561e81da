"""How the programs that run a project's scripts read their arguments. Entries are separated by white space."""

# Any other flag ends what we can tell: it may take a value, or name a manifest that we would not read.
FLAGS = {
    "npm": {
        "alone": "-s --silent -q --quiet -d --verbose --ignore-scripts --foreground-scripts --json --no-color",
        "valued": "--loglevel --script-shell --cache --registry",
        "folder": "-C --prefix",
        "package": "-w --workspace",
        "packages": "-ws --workspaces --include-workspace-root",
    },
    "pnpm": {
        "alone": """-s --silent -w --workspace-root --stream --sequential --aggregate-output --bail --no-bail --color
            --no-color --use-stderr --report-summary --reporter-hide-prefix""",
        "valued": "--loglevel --reporter --workspace-concurrency --resume-from",
        "folder": "-C --dir --prefix",
        "package": "-F --filter --filter-prod",
        "packages": "-r --recursive --parallel",
    },
    "yarn": {
        "alone": "-s --silent --verbose --json --offline --non-interactive --ignore-engines -T --top-level",
        "valued": "--mutex --network-timeout --cache-folder --modules-folder --registry",
        "folder": "--cwd",
    },
    "bun": {
        "alone": "--silent -b --bun --watch --hot --smol --no-install --no-env-file",
        "valued": "--env-file --shell --elide-lines -r --preload --port",
        "folder": "--cwd",
        "package": "-F --filter",
        "packages": "--workspaces",
    },
    "make": {
        # The number that may follow -j is no name in any case.
        "alone": """-s --silent --quiet -j --jobs -k --keep-going -B --always-make -n --dry-run -i --ignore-errors -e
            -w --print-directory --no-print-directory --trace""",
        "valued": "-o -W -I",
        "folder": "-C --directory",
    },
    "just": {
        "alone": "-q --quiet -v --verbose -n --dry-run --yes --no-deps --no-dotenv --unstable",
        "valued": "--color --shell --dotenv-path --dotenv-filename",
        "folder": "-d --working-directory",
    },
}

# What `pnpm NAME`, `yarn NAME` and `bun NAME` do without a script, in any version up to pnpm 12, yarn 4 and bun 1.4.
_OF_ALL = """add audit completion config create dedupe exec help i info init install link list login logout outdated
    patch prune publish remove start test unlink update upgrade version whoami why"""
BUILT_IN = {
    "pnpm": f"""{_OF_ALL} access adduser approve approve-builds bin bugs c cache cat-file cat-index catalog change ci
        clean clean-install deploy deprecate dislink dist-tag dist-tags dlx docs doctor edit env fetch find find-hash
        fund get home ic ignored-builds import install-clean install-test issues it la lane licences licenses ll ln ls m
        multi owner owners pack pack-app patch-commit patch-remove peers permissions ping pipeline pkg prefix profile
        purge rb rebuild recursive repo restart rm root rt runtime s sbom se search self-update server set set-script
        setup shim show ss stage star stars stop store t tasks team token tst un undeprecate uni uninstall unpublish
        unstar up v view with""",
    "yarn": f"""{_OF_ALL} access autoclean bin cache check constraints dlx env explain files generate-lock-entry global
        import licenses node npm owner pack patch-commit plugin policies rebuild sdks search set stage tag team unplug
        up upgrade-interactive versions workspace workspaces""",
    "bun": f"""{_OF_ALL} a build c check ci compile completions discord feedback fmt lint patch-commit pm r repl rm
        uninstall x""",
}

NAMES = {
    # Programs whose packages go by another name. pnpm, yarn and bun fall back on these when no script has the name.
    "programs": "tsc tsserver ng nest changeset commitlint svelte-kit run-s run-p sb tauri vue-cli-service ts-node-esm",
    # After `make` or `just`, these are English, or stand for a name of the reader's choice.
    "prose": """a an the it this that these those them all any each every sure certain no not use of to in for and or
        one some changes change sense target targets recipe script command name x""",
}
