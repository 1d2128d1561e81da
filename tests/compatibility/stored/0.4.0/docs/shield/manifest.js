window.SHIELD_MANIFEST = {
  "schema_version": "2.1",
  "features": [
    {
      "name": "invoices",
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
          "latest": "2027-01-02",
          "count": 1,
          "entries": [
            {
              "date": "2027-01-02",
              "path": "invoices/outputs/reviews/plan/2027-01-02/summary.html"
            }
          ]
        },
        "code": {
          "count": 0,
          "entries": []
        }
      },
      "updated": "2027-01-02T14:15:22+00:00"
    }
  ]
};
