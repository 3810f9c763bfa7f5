# Reads small.txt and then a list of Google Test cases, and prints "PROGRAM FAMILY NAME" for each
# small case of the library.

function largest_number(text,    count, numbers, i, largest) {
	gsub(ignored, " ", text)
	count = split(text, numbers, /[^0-9]+/)
	for (i = 1; i <= count; i++)
		if (numbers[i] + 0 > largest)
			largest = numbers[i] + 0
	return largest
}

NR == FNR {
	if ($1 != library && $1 != "all")
		next
	if ($2 == "limit")
		limit = $3
	else if ($2 == "ignore")
		ignored = ignored (ignored ? "|" : "") $3
	else
		unwanted = unwanted (unwanted ? "|" : "") $3
	next
}

program ~ unwanted { next }

/^[^ ]+\.( |$)/ { suite = $1; type = $0 ~ /TypeParam/ ? $0 : "" }

/^  [^ ]/ && suite {
	name = suite $1
	# A case that has only a number for a name shows its sizes in a comment.
	text = $1 ~ /\/[0-9]+$/ ? suite substr($0, 3) : name
	if ((text type) ~ unwanted || (limit && largest_number(text) > limit))
		next
	family = name
	sub(/\/[^\/]*$/, "", family)
	print program, family, name
}
