"""How the programs that run a project's scripts read their arguments. Entries are separated by white space."""

FLAGS = {
    # The next word is the flag's value.
    "valued": "--filter -F --workspace --loglevel --jobs -o -W -I --color --shell --dotenv-path --dotenv-filename",
    # The next word is the folder to work in.
    "folder": "-C --directory --prefix --dir --cwd -d --working-directory",
    # With one of these, the name need not be in any manifest that we would read.
    "unknowable": """--if-present -f --file --makefile --justfile --global-justfile -g --global --set --eval -e --help
        -h --version --list -l --show --init --completions --command -c""",
}

NAMES = {
    # What `pnpm NAME`, `yarn NAME` and `bun NAME` do without a script.
    "built_in": """a access add approve-builds audit autoclean bin build-pm c cache cat-file cat-index check ci
        completion config constraints create dedupe deploy deprecate dist-tag dlx docs doctor env exec explain fetch
        find-hash generate-lock-entry global help i ignored-builds import info init install install-test it la
        licenses link list ll ln login logout ls node npm outdated owner pack patch patch-commit patch-remove plugin
        pm policies prune publish rb rebuild recursive remove repl restart rm root search self-update server set setup
        stage start store t tag team test un uninstall unlink unplug unpublish up update upgrade upgrade-interactive
        version versions view whoami why workspace workspaces x""",
    # Programs whose packages go by another name. pnpm, yarn and bun fall back on these when no script has the name.
    "programs": "tsc tsserver ng nest changeset commitlint svelte-kit run-s run-p sb tauri vue-cli-service ts-node-esm",
    # After `make` or `just`, these are English, or stand for a name of the reader's choice.
    "prose": """a an the it this that these those them all any each every sure certain no not use of to in for and or
        one some changes change sense target targets recipe script command name x""",
}
