// SPDX-License-Identifier: MIT
#include "topology/gfx.h"

#include <stddef.h>

#include "util/util.h"

struct family {
	struct chip chip;
	const uint16_t *device_ids; /* ends with 0 */
};

#define FAMILY(name, gfx, ...) { { gfx, name }, (const uint16_t[]){ __VA_ARGS__, 0 } }

/*
 * Old drivers give no version, and newer ones lump some of these chips together. From gfx11 on the
 * driver is right, so this list is closed. Clients see the names, spelling and all.
 */
static const struct family families[] = {
	FAMILY("Spectre", GFX(7, 0, 0), 0x1304, 0x1305, 0x1306, 0x1307, 0x1309, 0x130a, 0x130b,
	       0x130c, 0x130d, 0x130e, 0x130f, 0x1310, 0x1311, 0x1313, 0x1315, 0x1318, 0x131b,
	       0x131c, 0x131d),
	FAMILY("Spooky", GFX(7, 0, 0), 0x1312, 0x1316, 0x1317),
	FAMILY("Hawaii", GFX(7, 0, 1), 0x67a0, 0x67a1, 0x67a2, 0x67a8, 0x67a9, 0x67aa, 0x67b0,
	       0x67b1, 0x67b8, 0x67b9, 0x67ba, 0x67be),
	FAMILY("Carrizo", GFX(8, 0, 1), 0x9870, 0x9874, 0x9875, 0x9876, 0x9877),
	FAMILY("Tonga", GFX(8, 0, 2), 0x6920, 0x6921, 0x6928, 0x6929, 0x692b, 0x692f, 0x6930,
	       0x6938, 0x6939),
	FAMILY("Polaris10", GFX(8, 0, 3), 0x67c0, 0x67c1, 0x67c2, 0x67c4, 0x67c7, 0x67c8, 0x67c9,
	       0x67ca, 0x67cc, 0x67cf, 0x67d0, 0x67df, 0x6fdf),
	FAMILY("Polaris11", GFX(8, 0, 3), 0x67e0, 0x67e1, 0x67e3, 0x67e7, 0x67e8, 0x67e9, 0x67eb,
	       0x67ef, 0x67ff),
	FAMILY("VegaM", GFX(8, 0, 3), 0x694c, 0x694e, 0x694f),
	FAMILY("Polaris12", GFX(8, 0, 3), 0x6980, 0x6981, 0x6985, 0x6986, 0x6987, 0x6995, 0x6997,
	       0x699f),
	FAMILY("Fiji", GFX(8, 0, 3), 0x7300, 0x730f),
	FAMILY("Vega10", GFX(9, 0, 0), 0x6860, 0x6861, 0x6862, 0x6863, 0x6864, 0x6867, 0x6868,
	       0x6869, 0x686a, 0x686b, 0x686c, 0x686d, 0x686e, 0x687f),
	FAMILY("Raven", GFX(9, 0, 2), 0x15dd, 0x15d8),
	FAMILY("Vega12", GFX(9, 0, 4), 0x69a0, 0x69a1, 0x69a2, 0x69a3, 0x69af),
	FAMILY("Vega20", GFX(9, 0, 6), 0x66a0, 0x66a1, 0x66a2, 0x66a3, 0x66a4, 0x66a7, 0x66af),
	FAMILY("Arcturus", GFX(9, 0, 8), 0x7388, 0x738c, 0x738e, 0x7390),
	FAMILY("Aldebaran", GFX(9, 0, 10), 0x7408, 0x740c, 0x740f, 0x7410),
	FAMILY("Renoir", GFX(9, 0, 12), 0x15e7, 0x1636, 0x1638, 0x164c),
	FAMILY("Navi10", GFX(10, 1, 0), 0x7310, 0x7312, 0x7318, 0x731a, 0x731e, 0x731f),
	FAMILY("Navi12", GFX(10, 1, 1), 0x7360, 0x7362),
	FAMILY("Navi14", GFX(10, 1, 2), 0x7340, 0x7341, 0x7347),
	FAMILY("cyan_skillfish", GFX(10, 1, 3), 0x13f9, 0x13fa, 0x13fb, 0x13fc, 0x13fe, 0x143f),
	FAMILY("SIENNA_CICHLID", GFX(10, 3, 0), 0x73a0, 0x73a1, 0x73a2, 0x73a3, 0x73a5, 0x73a8,
	       0x73a9, 0x73ac, 0x73ad, 0x73ab, 0x73ae, 0x73bf),
	FAMILY("NAVY_FLOUNDER", GFX(10, 3, 1), 0x73c0, 0x73c1, 0x73c3, 0x73da, 0x73db, 0x73dc,
	       0x73dd, 0x73de, 0x73df),
	FAMILY("DIMGREY_CAVEFISH", GFX(10, 3, 2), 0x73e0, 0x73e1, 0x73e2, 0x73e8, 0x73e9, 0x73ea,
	       0x73eb, 0x73ec, 0x73ed, 0x73ef, 0x73ff),
	FAMILY("VanGogh", GFX(10, 3, 3), 0x163f),
	FAMILY("BEIGE_GOBY", GFX(10, 3, 4), 0x7420, 0x7421, 0x7422, 0x7423, 0x743f),
	FAMILY("YELLOW_CARP", GFX(10, 3, 5), 0x164d, 0x1681),
};

static const struct chip *find_chip(uint16_t device_id)
{
	for (size_t i = 0; i < ARRAY_SIZE(families); i++)
		for (const uint16_t *id = families[i].device_ids; *id; id++)
			if (*id == device_id)
				return &families[i].chip;
	return NULL;
}

struct chip gfx_identify(uint16_t device_id, uint32_t target_version)
{
	uint32_t major = target_version / 10000;
	const struct chip *known = major <= 10 ? find_chip(device_id) : NULL;

	if (known)
		return *known;
	if (!major || major > GFX_MAX_MAJOR)
		return (struct chip){ 0 };
	return (struct chip){ .gfx = GFX(major, target_version / 100 % 100, target_version % 100) };
}

HSA_ENGINE_ID gfx_engine_id(uint32_t gfx)
{
	return (HSA_ENGINE_ID){ .ui32.Major = GFX_MAJOR(gfx),
				.ui32.Minor = GFX_MINOR(gfx),
				.ui32.Stepping = GFX_STEPPING(gfx) };
}
