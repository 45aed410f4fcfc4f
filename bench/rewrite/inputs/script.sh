# Plain POSIX shell, for bash and dash.
trap 'echo leaving $?' EXIT
trap 'echo caught' USR1
fib() { if [ "$1" -lt 2 ]; then echo "$1"; else echo $(($(fib $(($1 - 1))) + $(fib $(($1 - 2))))); fi; }
fib 5
while IFS=, read -r key square _ colour; do
	case $key in
	k00[1-5] | *77) printf '%-6s %04x %s\n' "${key#k}" "$square" "${colour%e*}" ;;
	esac
done <table >written
kill -USR1 $$
for file in tree/*/*; do [ -L "$file" ] && echo "link $file"; done
cat <<END
${unset_name:-default} ${#file} $((1 << 20 | 5 % 3))
END
(exit 3) || echo "status $?"
: "${unset_name:?is not set}"
