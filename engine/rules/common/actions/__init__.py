"""The actions that several rule sets build on."""
