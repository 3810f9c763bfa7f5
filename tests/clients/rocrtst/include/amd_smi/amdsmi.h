// SPDX-License-Identifier: MIT
/*
 * Stands in for AMD SMI, which rocrtst uses only to print clocks and temperatures when it is given
 * --monitor_verbosity. Every call fails.
 */
#pragma once

#include <stdint.h>

typedef int amdsmi_status_t, amdsmi_dev_perf_level_t, processor_type_t;
typedef void *amdsmi_socket_handle, *amdsmi_processor_handle;

typedef struct {
	uint32_t num_supported, current;
	uint64_t frequency[1];
} amdsmi_frequencies_t;

typedef struct {
	char product_name[1];
} amdsmi_board_info_t;

enum {
	AMDSMI_STATUS_SUCCESS,
	AMDSMI_STATUS_NOT_SUPPORTED,
	AMDSMI_MAX_DEVICES,
	AMDSMI_INIT_AMD_GPUS,
	AMDSMI_PROCESSOR_TYPE_AMD_GPU,
	AMDSMI_DEV_PERF_LEVEL_AUTO,
	AMDSMI_CLK_TYPE_SYS,
	AMDSMI_CLK_TYPE_MEM,
	AMDSMI_TEMPERATURE_TYPE_EDGE,
	AMDSMI_TEMP_CURRENT,
};

#define amdsmi_init(...)		    AMDSMI_STATUS_NOT_SUPPORTED
#define amdsmi_shut_down(...)		    AMDSMI_STATUS_NOT_SUPPORTED
#define amdsmi_get_socket_handles(...)	    AMDSMI_STATUS_NOT_SUPPORTED
#define amdsmi_get_processor_handles(...)   AMDSMI_STATUS_NOT_SUPPORTED
#define amdsmi_get_processor_type(...)	    AMDSMI_STATUS_NOT_SUPPORTED
#define amdsmi_get_gpu_id(...)		    AMDSMI_STATUS_NOT_SUPPORTED
#define amdsmi_get_gpu_perf_level(...)	    AMDSMI_STATUS_NOT_SUPPORTED
#define amdsmi_get_gpu_overdrive_level(...) AMDSMI_STATUS_NOT_SUPPORTED
#define amdsmi_get_clk_freq(...)	    AMDSMI_STATUS_NOT_SUPPORTED
#define amdsmi_get_gpu_board_info(...)	    AMDSMI_STATUS_NOT_SUPPORTED
#define amdsmi_get_temp_metric(...)	    AMDSMI_STATUS_NOT_SUPPORTED
#define amdsmi_get_gpu_fan_speed(...)	    AMDSMI_STATUS_NOT_SUPPORTED
#define amdsmi_get_gpu_fan_speed_max(...)   AMDSMI_STATUS_NOT_SUPPORTED
