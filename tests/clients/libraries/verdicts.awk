# Reads Google Test's output, and prints "passed", "skipped" or "failed" and the name of each case.
# With unserved=1, which says that this library took no part, a pass is "unserved" instead.

function conclude(verdict) {
	if (name)
		print verdict, name
	name = skips = ""
}

/^\[ RUN      \]/ { conclude("failed"); name = $4; next }
/\[       OK \]/  { conclude(skips ? "skipped" : unserved ? "unserved" : "passed") }
/\[  SKIPPED \]/  { conclude("skipped") }
/\[  FAILED  \]/  { conclude("failed") }

# Some cases say that they skip, and then count as passed.
tolower($0) ~ /skip/ { skips = 1 }

END { conclude("failed") }
