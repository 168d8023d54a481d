"""Steps, flow and scopes."""
