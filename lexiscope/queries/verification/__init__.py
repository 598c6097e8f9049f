"""The query `verify`, and the `Verifier` that other queries ask whether properties are true."""
