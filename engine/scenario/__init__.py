"""The document that a designer edits. Structure only: sheets and settings are opaque here."""
