# shellcheck shell=bash
# What check and suites share. They set $here first.
export LC_ALL=C TZ=UTC
forced=random+inline=1000+promote+inline-by=chance # inlining and promotion, wherever they are legal
jobs=${JOBS:-$(nproc)}

fail() {
	echo "${0##*/}: $*" >&2
	exit 1
}

# require PACKAGE... stops unless all are installed.
require() {
	local missing=() wanted
	for wanted in "$@"; do
		[[ $(dpkg-query -W -f='${Status}' "$wanted" 2>/dev/null) == *'ok installed'* ]] || missing+=("$wanted")
	done
	((${#missing[@]} == 0)) || fail "packages are missing; run:"$'\n'"  apt-get install ${missing[*]}"
}

# start sets $scratch, which is kept if the script fails, and $experiment.
start() {
	"$here/in-place" true || fail "cannot make a private mount namespace"
	scratch=$(mktemp -d)
	trap 'if (($?)); then echo "the files are in $scratch" >&2; else rm -rf "$scratch"; fi' EXIT
	experiment=$scratch/experiment
	if [[ -n ${EXPERIMENT:-} ]]; then
		cp "$(command -v "$EXPERIMENT")" "$experiment" || fail "cannot find the command '$EXPERIMENT'"
	else
		go build -C "$here/../.." -o "$experiment" ./cmd/experiment
	fi
}

# rewrite FILE RECORDING SCHEDULER NEW writes NEW and NEW.log, and sets $moved and $share.
# It fails if no function moved. The processor is named so that every machine makes the same file.
rewrite() {
	"$experiment" optimize -train="$2" -sched="$3" -cpu=skylake -o "$4" "$1" 2>"$4.log" &&
		read -r moved share < <(sed -nE 's/^moved ([1-9][0-9]*) functions? \(([0-9.]+)%.*/\1 \2/p' "$4.log")
}

# mine NEW writes NEW.mined, a copy whose new code is all breakpoints.
# A command that goes wrong with that copy in place is thereby proved to run the new code.
mine() {
	local offset size
	read -r offset size < <(readelf -SW "$1" | sed -nE 's/.* \.tracesched\.text +PROGBITS +\w+ (\w+) (\w+) .*/\1 \2/p') ||
		fail "$1 has no new code"
	cp "$1" "$1.mined"
	head -c $((16#$size)) /dev/zero | tr '\0' '\314' |
		dd of="$1.mined" bs=64K seek=$((16#$offset)) oflag=seek_bytes conv=notrunc status=none
}

# csv FIELD... prints a row.
csv() {
	local field fields=() IFS=,
	for field in "$@"; do
		if [[ $field == *[,\"]* ]]; then field=\"${field//\"/\"\"}\"; fi
		fields+=("$field")
	done
	echo "${fields[*]}"
}
