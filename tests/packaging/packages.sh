#!/usr/bin/env bash
# What cpack makes. Nothing here touches the system's own packages.
# shellcheck source=tests/packaging/client.sh
. "$(dirname "$0")/client.sh"

packages=$scratch/packages
(cd "$scratch" && exits 0 cpack --config "$BUILD/CPackConfig.cmake" -B "$packages") || exit

test_lintian() {
	local debs=("$packages"/*.deb)
	same "${#debs[@]}" 3
	# Rendering every manual page would be two thirds of its work.
	exits 0 lintian -X documentation/manual --fail-on error "${debs[@]}"
}

test_a_client_builds_from_the_debs() {
	local deb
	for deb in "$packages"/*.deb; do
		dpkg-deb -x "$deb" root
	done
	builds_by_pkg_config "$PWD/root/usr"
	runs root/usr/bin/hsakmt ./example
	builds_by_cmake "$PWD/root/usr"
	runs root/usr/bin/hsakmt client/example
}

test_a_client_builds_from_the_tarball() {
	tar -xf "$packages"/*.tar.gz --strip-components=1 --one-top-level=prefix
	has prefix/LICENSE MIT
	builds_by_pkg_config "$PWD/prefix"
	runs prefix/bin/hsakmt ./example
}

test_a_client_builds_from_the_rpms() {
	local rpms=("$packages"/*.rpm) rpm
	same "${#rpms[@]}" 3
	mkdir root
	for rpm in "${rpms[@]}"; do
		rpm2cpio "$rpm" | cpio --quiet -idD root
	done
	builds_by_pkg_config "$PWD/root/usr"
	runs root/usr/bin/hsakmt ./example

	exits 0 rpm --dbpath "$PWD/database" -qp --provides "${rpms[@]}"
	has out 'libhsakmt.so.1(HSAKMT_1)' 'hsakmt-devel = '
	lacks out libdtif
	lacks out libhsakmt-sim
	has out libhsakmt_virtio.so.1
	exits 0 rpm --dbpath "$PWD/database" -qp --requires "${rpms[@]}"
	lacks out libhsakmt-sim
}

# depends_on FUNCTION: what dpkg-shlibdeps asks of our packages for a program that calls it.
depends_on() {
	printf '#include <hsakmt/hsakmt.h>\nint main(void) { void *volatile f = %s; return !f; }\n' "$1" |
		"$CC" -xc - "${flags[@]}" -o program
	dpkg-shlibdeps -O --ignore-missing-info -Sdebian/hsakmt-runtime -l"${library%/*}" program 2>err |
		tr , '\n' | grep hsakmt | sed 's/^shlibs:Depends=//; s/^ //; s/(>= 1[0-9.]*)/(ours)/'
}

test_dependencies_of_a_package_that_links_the_library() {
	local library
	mkdir debian
	printf 'Source: hsakmt\n\nPackage: hsakmt-runtime\nArchitecture: any\n' >debian/control
	dpkg-deb -R "$packages"/hsakmt-runtime_*.deb debian/hsakmt-runtime
	dpkg-deb -x "$packages"/hsakmt-dev_*.deb debian/hsakmt-runtime
	library=$(find "$PWD/debian" -name libhsakmt.so.1)
	pkg_config "$PWD/debian" --cflags --libs

	same "$(depends_on hsaKmtOpenKFD)" "hsakmt-runtime (ours) | libhsakmt1 (>= 7.0)"
	depends_on hsaKmtGetNodeProperties | grep -qx 'hsakmt-runtime (ours)'
	exits 0 dpkg-gensymbols -c4 -O -Pdebian/hsakmt-runtime -phsakmt-runtime -v99 \
		-Idebian/hsakmt-runtime/DEBIAN/symbols -e"${library%/*}/*.so.?"
}

# Debian's library as a package again, from its installed files.
repack_debians_library() {
	mkdir -p debian/DEBIAN
	dpkg -L libhsakmt1 | grep '/libhsakmt\.so' | xargs cp -P --parents -t debian
	dpkg -s libhsakmt1 | grep -v ^Status: >debian/DEBIAN/control
	chmod -R go=rX debian
	mkdir repository
	dpkg-deb --root-owner-group -b debian repository >/dev/null
	(cd repository && dpkg-scanpackages . >Packages 2>/dev/null)
}

# A root whose database has rocminfo and all that it needs, but for the library.
make_root() {
	mkdir -p root/var/{lib/dpkg/{info,updates},{lib/apt/lists,cache/apt/archives}/partial,log/apt} \
		root/etc/apt/{apt.conf,preferences}.d
	awk -v RS= -v ORS='\n\n' '!/^Package: (libhsakmt1|libhsakmt-dev)\n/' /var/lib/dpkg/status \
		>root/var/lib/dpkg/status
	echo 1 >root/var/lib/dpkg/info/format
	echo "deb [trusted=yes] file:$PWD/repository ./" >root/etc/apt/sources.list
	# The packages' scripts run outside the root, where they must not rebuild the loader's cache.
	mkdir stubs
	ln -s /bin/true stubs/ldconfig
	cat >apt.conf <<-END
		Dir "$PWD/root";
		Dir::State::status "$PWD/root/var/lib/dpkg/status";
		DPkg::Path "$PWD/stubs:/usr/sbin:/usr/bin:/sbin:/bin";
		DPkg::Options { "--root=$PWD/root"; "--log=/dev/null"; "--force-not-root";
			"--force-script-chrootless"; "--no-triggers"; };
	END
}

apt_get() {
	APT_CONFIG=$PWD/apt.conf exits 0 fakeroot apt-get -y -o APT::Sandbox::User=root "$@"
}

installed() {
	dpkg-query --admindir=root/var/lib/dpkg -Wf '${db:Status-Status} ${Package}\n' '*hsakmt*' rocminfo |
		sed -n 's/^installed //p' | xargs
}

test_replacing_debians_library_and_going_back() {
	local library
	repack_debians_library
	make_root
	apt_get update
	apt_get install --fix-broken libhsakmt1
	same "$(installed)" "libhsakmt1 rocminfo"

	apt_get install "$packages"/hsakmt-{runtime,tools}_*.deb
	same "$(installed)" "hsakmt-runtime hsakmt-tools rocminfo"
	library=$(find root -name libhsakmt.so.1)
	has "$library" HSAKMT_7.0
	exits 0 "$source_dir/tests/clients/judge" root/usr/bin/hsakmt sim rocminfo
	has out gfx90a

	apt_get install libhsakmt1
	same "$(installed)" "libhsakmt1 rocminfo"
	cmp "$(find root -name libhsakmt.so.1)" "$(find debian -name libhsakmt.so.1)"
}
# Releases after Debian 13 have no such library.
dpkg-query -L libhsakmt1 &>/dev/null || unset test_replacing_debians_library_and_going_back

run_tests
