// SPDX-License-Identifier: MIT
/*
 * Compiles random expressions for the host and for the GPU, and compares their values.
 * ISA_TEST_SEED picks another set. Each build's files stay in a directory: read the GPU's code
 * before blaming the interpreter, since about one seed in seven finds a fault in LLVM 19. It
 * narrows unsigned divisions of sign-extended values, loses the upper half of x | ~(u64)u32, and
 * counts 32 bits for the trailing zeros of a reversed byte or short.
 */
#include <dlfcn.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "generate.h"
#include "rig.h"

#define EXPRESSIONS 200
#define WORK_ITEMS  256

static const struct build {
	enum isa_target target;
	unsigned int expressions;
	const char *optimisation;
	unsigned int lanes;
} builds[] = {
	{ ISA_GFX90A, EXPRESSIONS, "-O2", 64 },
	{ ISA_GFX900, EXPRESSIONS, "-O2", 64 },
	{ ISA_GFX942, EXPRESSIONS / 2, "-O2", 64 },
	/* With -O0, variables are in scratch memory, and scalar registers spill to lanes. */
	{ ISA_GFX90A, EXPRESSIONS / 8, "-O0", 64 },
	{ ISA_GFX900, EXPRESSIONS / 8, "-O0", 64 },
	{ ISA_GFX942, EXPRESSIONS / 8, "-O0", 64 },
	{ ISA_GFX1100, EXPRESSIONS, "-O2", 32 },
	{ ISA_GFX1100, EXPRESSIONS / 2, "-O2", 64 },
	{ ISA_GFX1151, EXPRESSIONS / 2, "-O2", 32 },
	{ ISA_GFX1151, EXPRESSIONS / 4, "-O2", 64 },
	{ ISA_GFX1100, EXPRESSIONS / 8, "-O0", 32 },
	{ ISA_GFX1151, EXPRESSIONS / 8, "-O0", 64 },
};

struct data {
	struct inputs inputs[WORK_ITEMS];
	uint64_t results[WORK_ITEMS];
};

static void compile(const char *output, const char *const options[4])
{
	const char *arguments[] = {
		CLANG,
		"expressions.c",
		"-o",
		output,
		"-I",
		SOURCE_DIR,
		"-w",
		"-fwrapv",
		"-ffp-contract=off",
		"-fno-math-errno",
		"-fno-strict-aliasing",
		"-nogpulib",
		"-Xclang",
		"-ffloat16-excess-precision=none",
		options[0],
		options[1],
		options[2],
		options[3],
		NULL,
	};
	pid_t child;
	int status;

	ck_assert_int_eq(posix_spawn(&child, CLANG, NULL, NULL, (char **)arguments, environ), 0);
	ck_assert_int_eq(waitpid(child, &status, 0), child);
	ck_assert_int_eq(status, 0);
}

static void *build_for_host(void)
{
	void *library;

	compile("expressions.so", (const char *[]){ "-shared", "-fPIC", "-lm", NULL });
	library = dlopen("./expressions.so", RTLD_NOW);
	ck_assert_msg(library, "%s", dlerror());
	return library;
}

static const void *build_for_gpu(const struct build *build)
{
	static uint64_t elf[sizeof(rig.memory.code) / 8];
	char processor[32];
	FILE *file;

	snprintf(processor, sizeof(processor), "-mcpu=%s", target_name(build->target));
	compile("expressions.hsaco",
		(const char *[]){ "--target=amdgcn-amd-amdhsa", processor, build->optimisation,
				  build->lanes == 64 ? "-mwavefrontsize64" : NULL });
	file = fopen("expressions.hsaco", "rb");
	ck_assert(file && fread(elf, 1, sizeof(elf), file) < sizeof(elf));
	fclose(file);
	elf_load(elf, rig.memory.descriptor, sizeof(rig.memory.code));
	return elf;
}

/* Returns whether all values were the same. */
static bool compare(unsigned int number, const struct value_type *type, void *library,
		    const void *elf)
{
	struct data *data = (struct data *)rig.memory.data;
	bool is_uniform = number % 4 == 3;
	void (*on_host)(const struct inputs *, uint64_t *);
	char name[32];

	snprintf(name, sizeof(name), "expression%u", number);
	on_host = dlsym(library, name);
	snprintf(name, sizeof(name), "expression%u.kd", number);
	rig.memory.packet.descriptor = RIG_ADDRESS + elf_symbol(elf, name);
	rig_set_grid(WORK_ITEMS, is_uniform ? 1 : 64);
	memset(data->results, 0, sizeof(data->results));
	rig_run();

	for (int i = 0; i < WORK_ITEMS; i++) {
		uint64_t expected = 0;

		on_host(&data->inputs[i], &expected);
		if (!same_value(type, data->results[i], expected)) {
			fprintf(stderr,
				"expression %u, work-item %d: %#" PRIx64 " instead of %#" PRIx64
				"\n",
				number, i, data->results[i], expected);
			return false;
		}
	}
	return true;
}

static FILE *create_source(const struct build *build)
{
	char directory[32];
	FILE *source;

	snprintf(directory, sizeof(directory), "%s-wave%u%s", target_name(build->target),
		 build->lanes, build->optimisation);
	mkdir(directory, 0777);
	ck_assert_int_eq(chdir(directory), 0);
	source = fopen("expressions.c", "w");
	ck_assert_ptr_nonnull(source);
	fputs("#include \"prelude.inc\"\n", source);
	return source;
}

START_TEST(the_gpu_computes_what_the_host_does)
{
	const struct build *build = &builds[_i];
	const char *seed = getenv("ISA_TEST_SEED");
	uint64_t random = (seed ? strtoull(seed, NULL, 0) : 0) * ARRAY_SIZE(builds) + _i;
	struct data *data = (struct data *)rig.memory.data;
	const struct value_type *types[EXPRESSIONS];
	FILE *source = create_source(build);
	unsigned int differences = 0;
	const void *elf;
	void *library;

	for (unsigned int i = 0; i < build->expressions; i++)
		types[i] = generate_expression(source, i, &random);
	fclose(source);
	library = build_for_host();
	elf = build_for_gpu(build);

	rig_init(build->target);
	rig.memory.packet.arguments = gpu_address(arguments);
	rig.memory.arguments[0] = gpu_address(data) + offsetof(struct data, inputs);
	rig.memory.arguments[1] = gpu_address(data) + offsetof(struct data, results);
	for (int i = 0; i < WORK_ITEMS; i++)
		generate_inputs(&data->inputs[i], &random);
	for (enum isa_vectors vectors = ISA_BASELINE; rig_use_vectors(vectors); vectors++) {
		for (unsigned int i = 0; i < build->expressions; i++)
			differences += !compare(i, types[i], library, elf);
	}
	ck_assert_uint_eq(differences, 0);
}
END_TEST

Suite *test_suite(void)
{
	Suite *suite = suite_create("expressions");

	add_table_test(add_case(suite, "random"), the_gpu_computes_what_the_host_does, builds);
	return suite;
}
