#!/bin/bash
# SPDX-License-Identifier: MIT
# A kernel that lacks a barrier is right in the usual order of waves. Some seed shows the race, and
# does so in the same way each time.
set -euo pipefail

wrong() {
	"$HSAKMT" sim "$@" -- ./programs missing-barrier | sed -n 's/^wrong: //p'
}

[ "$(wrong)" -eq 0 ]
for seed in {1..10}; do
	first=$(wrong --seed "$seed")
	[ "$first" -eq 0 ] || break
done
echo "seed $seed gives $first wrong products"
[ "$first" -gt 0 ]
[ "$(wrong --seed "$seed")" -eq "$first" ]
[ "$(wrong --seed $((seed + 1)))" -ne "$first" ]
