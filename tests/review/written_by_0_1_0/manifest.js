window.SHIELD_MANIFEST = {
  "schema_version": "2.1",
  "features": [
    {
      "name": "order-cache",
      "artifacts": {
        "research": false,
        "prd": false,
        "plan_json": false,
        "plan_md": false,
        "plan_arch_md": false,
        "trd": false
      },
      "reviews": {
        "prd": {
          "count": 0,
          "entries": []
        },
        "plan": {
          "latest": "2026-12-25",
          "count": 1,
          "entries": [
            {
              "date": "2026-12-25",
              "path": "order-cache/outputs/reviews/plan/2026-12-25/summary.html"
            }
          ]
        },
        "code": {
          "count": 0,
          "entries": []
        }
      },
      "updated": "2026-12-25T16:48:11+00:00"
    },
    {
      "name": "order-export-20260310",
      "artifacts": {
        "research": false,
        "prd": true,
        "plan_json": true,
        "plan_md": true,
        "plan_arch_md": false,
        "trd": true
      },
      "reviews": {
        "prd": {
          "count": 0,
          "entries": []
        },
        "plan": {
          "count": 0,
          "entries": []
        },
        "code": {
          "count": 0,
          "entries": []
        }
      },
      "updated": "2026-12-25T16:48:11+00:00"
    }
  ]
};
