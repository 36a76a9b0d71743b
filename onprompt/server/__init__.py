"""The teacher's page, the writer's page and the JSON API. See docs/web.md."""
