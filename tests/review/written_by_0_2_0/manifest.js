window.SHIELD_MANIFEST = {
  "schema_version": "2.1",
  "features": [
    {
      "name": "refunds",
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
          "latest": "2026-12-29",
          "count": 1,
          "entries": [
            {
              "date": "2026-12-29",
              "path": "refunds/outputs/reviews/plan/2026-12-29/summary.html"
            }
          ]
        },
        "code": {
          "count": 0,
          "entries": []
        }
      },
      "updated": "2026-12-29T11:31:41+00:00"
    }
  ]
};
