"""Readers of the YAML that users write."""

import yaml


class DistinctKeyLoader(yaml.SafeLoader):
    """A YAML reader that refuses a repeated key, where others let the last one win in silence."""

    def compose_mapping_node(self, anchor: str | None) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        line_of_key: dict[str, int] = {}
        for key_node, _ in node.value:
            key = str(key_node.value)
            line = key_node.start_mark.line + 1
            if key in line_of_key:
                raise yaml.YAMLError(f"line {line} repeats the key `{key}` of line {line_of_key[key]}. Join the two.")
            line_of_key[key] = line
        return node


class TextLoader(DistinctKeyLoader):
    """A reader that takes every value as text, so that the words `no` and `null` stay words."""

    yaml_implicit_resolvers = {}
