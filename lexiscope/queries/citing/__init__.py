"""The query `cite`, and the references and Methods paragraphs that other queries give."""
