# shellcheck shell=bash
# Sets on_amds_thunk: the start of a command line that runs a program on the simulator, the system's
# own ROCr, and the thunk that came with it. Options for "hsakmt sim" may follow.

# Debian 12 and 13 have AMD's thunk as a library. In later releases it is built into ROCr.
on_amds_thunk=(env -u LD_LIBRARY_PATH "$HSAKMT" sim)
if amds_library=$(dpkg-query -L libhsakmt1 2>/dev/null | grep '/libhsakmt\.so\.1$'); then
	on_amds_thunk+=(--thunk "$amds_library")
fi
