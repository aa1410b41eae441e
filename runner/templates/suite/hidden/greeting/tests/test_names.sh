#!/bin/sh
set -ex
test "$(sh greet.sh Ada)" = "Hello, Ada!"
test "$(sh greet.sh "night shift")" = "Hello, night shift!"
