// SPDX-License-Identifier: MIT
#include "support/edit.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static struct tree tree;

void edit_machine(const char *machine, const char *driver)
{
	tree.root = use_machine(machine, driver);
	ck_assert_int_eq(close(open("/dev/kfd", O_RDWR | O_CLOEXEC)), 0);
}

void write_file(const char *path, const char *text)
{
	tree_write(&tree, path, "%s", text);
	ck_assert_msg(!tree.failed, "%s", tree.why);
}

char *read_file(const char *path)
{
	char *text = tree_read(&tree, path);

	ck_assert_msg(text, "cannot read %s", path);
	return text;
}

const char *host_path(const char *path)
{
	static struct path full;

	full = path_format("%s/%s", tree.root, path);
	return full.text;
}

void remove_file(const char *path)
{
	ck_assert_msg(!access(host_path(path), F_OK), "there is no %s", path);
	machine_remove(host_path(path));
	ck_assert_int_ne(access(host_path(path), F_OK), 0);
}

void set_property(const char *path, const char *name, const char *value)
{
	char *text = read_file(path), *line = text;
	size_t length = strlen(name);
	const char *rest;

	while (*line && (strncmp(line, name, length) != 0 || line[length] != ' '))
		line += strcspn(line, "\n") + 1;
	rest = *line ? line + strcspn(line, "\n") + 1 : line;

	tree_write(&tree, path, "%.*s%s%s", (int)(line - text), text,
		   value ? PATH("%s %s\n", name, value) : "", rest);
	ck_assert_msg(!tree.failed, "%s", tree.why);
	free(text);
}

HsaNodeProperties node_properties(uint32_t node)
{
	HsaNodeProperties props;

	assert_ok(hsaKmtGetNodeProperties(node, &props));
	return props;
}

const char *node_name(uint32_t node)
{
	static char name[HSA_PUBLIC_NAME_SIZE];
	HsaNodeProperties props = node_properties(node);

	for (size_t i = 0; i < sizeof(name); i++)
		name[i] = props.MarketingName[i];
	ck_assert_int_eq(name[sizeof(name) - 1], 0);
	return name;
}

unsigned int open_and_listen(const char **messages)
{
	unsigned int nodes;

	capture_stderr();
	nodes = open_and_acquire();
	*messages = captured_stderr();
	return nodes;
}

void assert_one_line(const char *text, const char *words)
{
	const char *end = strchr(text, '\n');

	ck_assert_msg(end && !end[1] && strstr(text, words),
		      "expected one line with '%s', not '%s'", words, text);
}
