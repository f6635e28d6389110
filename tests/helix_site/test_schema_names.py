from collections import defaultdict

from ninja.openapi.schema import OpenAPISchema

from helix_site.web.api import api


def test_no_two_shapes_share_a_name_in_the_openapi_document(monkeypatch):
    """The later one would silently replace the earlier, and the dashboard's types would be wrong."""
    fields_by_name, add = defaultdict(set), OpenAPISchema.add_schema_definitions

    def noting(document, definitions):
        for name, definition in definitions.items():
            fields_by_name[name].add(frozenset(definition.get("properties", ())))
        add(document, definitions)

    monkeypatch.setattr(OpenAPISchema, "add_schema_definitions", noting)
    api.get_openapi_schema(path_prefix="/api/v1/")
    assert "AgentOut" in fields_by_name
    assert [name for name, shapes in fields_by_name.items() if len(shapes) > 1] == []
