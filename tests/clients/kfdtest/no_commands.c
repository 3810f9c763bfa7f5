// SPDX-License-Identifier: MIT
/* kfdtest runs "sudo pm-suspend", which would suspend the real computer. This makes that fail. */
#include <stdio.h>
#include <stdlib.h>

int system(const char *command)
{
	printf("not running \"%s\"\n", command);
	return -1;
}
