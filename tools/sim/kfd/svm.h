// SPDX-License-Identifier: MIT
/* Setting and reading the attributes of SVM ranges. */
#pragma once

#include "kfd/process.h"

extern const struct kfd_ioctl svm_ioctls[];
