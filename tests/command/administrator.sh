# shellcheck shell=bash
# Carries out the doctor's remedies on the simulated machine in the directory $machine.
# A remedy mends only what it would mend on a real one, so a wrong remedy leaves the trouble.
# The files devices, groups and settings hold what has been done; each login replays them.

machine=
stranger=(setpriv --reuid 4321 --regid 4321)

reinstall() {
	: >"$machine/denials"
	: >devices
	echo 4321 >groups
	rm -f unloaded render
}

# restrict DEVICE GROUP MODE: the host's kernel then enforces that on a user who is not root.
restrict() {
	chmod a+rx .. . || return
	if ! "${stranger[@]}" --clear-groups test -x "$HSAKMT" -a -x "$PWD" 2>/dev/null; then
		echo "not tried, as no other user can be had: $*"
		return
	fi
	change_device chgrp "$2" "$1"
	change_device chmod "$3" "$1"
}

# change_device chgrp|chmod VALUE DEVICE
change_device() {
	# shellcheck disable=SC2016
	printf '%s %q "$HSAKMT_SIM_ROOT"%q\n' "$@" >>devices
}

# log_in COMMAND...
log_in() {
	if [ ! -s devices ]; then
		on "$machine" "$@"
		return
	fi
	# shellcheck disable=SC2016
	on "$machine" bash -ec 'chmod -R a+rX "${HSAKMT_SIM_ROOT:?}"; chmod -R a+w "$HSAKMT_SIM_ROOT/dev"
		. ./devices; exec "$@"' - "${stranger[@]}" --groups "$(paste -sd, groups)" "$@"
}

# lift PATTERN: of lines in denials.
lift() {
	sed -Ei "\\,^($1)\$,d" "$machine/denials"
}

group_id() {
	getent group "$1" | cut -d: -f3 | grep . || cat "$1"
}

# No remedy reaches the host: this stands in for every command that needs root.
sudo() {
	case $* in
	"groupadd -rf "*) echo 4343 >"$3" ;;
	"usermod -aG "*) group_id "$3" >>groups ;;
	"chgrp "*) change_device chgrp "$(group_id "$2" || echo unknown)" "$3" ;;
	"chmod "*) change_device "$@" ;;
	"modprobe -r amdgpu") touch unloaded ;;
	"modprobe amdgpu") [ ! -e unloaded ] || lift "open 22 .*" ;;
	esac
}

start_container() {
	while [ $# -ge 2 ]; do
		case $1:$2 in
		--device:/dev/dri) lift "hide .*|open [12] /dev/dri/.*" ;;
		--device:*) lift "open [12] $2|hide ${2##*renderD}" ;;
		--group-add:*) echo "$2" >>groups ;;
		esac
		shift 2
	done
}

# follow MESSAGE REMEDY
follow() {
	# shellcheck disable=SC2086
	case $2 in
	unset\ * | export\ * | ulimit\ *) echo "$2" >>settings ;;
	*", or unset it") echo "unset ${1%%[= ]*}" >>settings ;;
	*"start the container with "*) start_container ${2#*start the container with } ;;
	# The log names the rule of the security module, which the administrator then changes.
	*"a security module must refuse") lift "open 13 $(grep -o '/dev/[a-zA-Z0-9/]*' <<<"$1")" ;;
	sudo\ *) USER=stranger eval "$2" || true ;;
	esac
}
