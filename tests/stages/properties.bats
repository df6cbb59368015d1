#!/usr/bin/env bats
# What holds for any resource that its CRD admits.
load ../lab/helpers

@test "no random resource of any kind makes a rule fail, or has its text run" {
  "$ROOT/tests/lab/python" "$ROOT/tests/properties/resources.py"
}

@test "hostile text in every free string of every kind arrives as it was written, and is not run" {
  "$ROOT/tests/lab/python" "$ROOT/tests/properties/texts.py"
}

@test "after any series of changes, validate and render give what they give when they start afresh" {
  "$ROOT/tests/lab/python" "$ROOT/tests/properties/increments.py"
}
