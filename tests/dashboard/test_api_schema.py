from collections import defaultdict

from helix_site.web.api import api


def test_no_two_shapes_share_a_name_in_the_schema():
    """OpenAPI keeps only one of them, and the dashboard would be checked against the wrong type."""
    shapes = defaultdict(list)
    for bound in api._get_bound_routers():
        for view in bound.path_operations.values():
            for operation in view.operations:
                for model in (*operation.models, *operation.response_models.values()):
                    definitions = model.model_json_schema().get("$defs", {}) if isinstance(model, type) else {}
                    for name, shape in definitions.items():
                        shapes[name].append(sorted(shape.get("properties") or shape.get("enum") or []))

    assert "MemoryOut" in shapes
    assert [name for name, found in shapes.items() if "__" in name or any(each != found[0] for each in found)] == []
