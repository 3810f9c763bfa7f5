/* SPDX-License-Identifier: MIT */
/*
 * The types of libhsakmt's interface; hsakmt.h has the functions.
 *
 * A node is a NUMA domain of CPUs, a GPU, or both in one package, and is named by its index in the
 * topology. Enumerators of value 0xFFFFFFFF only fix their type's width.
 */
#ifndef _HSAKMTTYPES_H_
#define _HSAKMTTYPES_H_

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The revision of the interface specification, which is not the library's version */
#define HSAKMT_VERSION_MAJOR 0
#define HSAKMT_VERSION_MINOR 99

/* The calling convention */
#define HSAKMTAPI

typedef uint8_t HSAuint8;
typedef uint16_t HSAuint16;
typedef uint32_t HSAuint32;
typedef uint64_t HSAuint64;
typedef int8_t HSAint8;
typedef int16_t HSAint16;
typedef int32_t HSAint32;
typedef int64_t HSAint64;

typedef void *HSA_HANDLE;
typedef HSAuint64 HSA_QUEUEID;

#define INVALID_QUEUEID 0xFFFFFFFFFFFFFFFFULL
#define INVALID_PID	0xFFFFFFFF
#define INVALID_NODEID	0xFFFFFFFF

/* Part of the ABI: no member is aligned to more than four bytes. */
#pragma pack(push, hsakmttypes_h, 4)

typedef enum _HSAKMT_STATUS {
	HSAKMT_STATUS_SUCCESS = 0,
	HSAKMT_STATUS_ERROR = 1, /* nothing more specific applies */
	HSAKMT_STATUS_DRIVER_MISMATCH = 2,
	HSAKMT_STATUS_INVALID_PARAMETER = 3,
	HSAKMT_STATUS_INVALID_HANDLE = 4,
	HSAKMT_STATUS_INVALID_NODE_UNIT = 5, /* no such node, or not a GPU */
	HSAKMT_STATUS_NO_MEMORY = 6,
	HSAKMT_STATUS_BUFFER_TOO_SMALL = 7,
	HSAKMT_STATUS_NOT_IMPLEMENTED = 10,
	HSAKMT_STATUS_NOT_SUPPORTED = 11, /* by this driver or this GPU */
	HSAKMT_STATUS_UNAVAILABLE = 12,	  /* worth trying again later */
	HSAKMT_STATUS_OUT_OF_RESOURCES = 13,
	HSAKMT_STATUS_KERNEL_IO_CHANNEL_NOT_OPENED = 20,
	HSAKMT_STATUS_KERNEL_COMMUNICATION_ERROR = 21,
	HSAKMT_STATUS_KERNEL_ALREADY_OPENED = 22,
	HSAKMT_STATUS_HSAMMU_UNAVAILABLE = 23,
	HSAKMT_STATUS_WAIT_FAILURE = 30,
	HSAKMT_STATUS_WAIT_TIMEOUT = 31,
	HSAKMT_STATUS_MEMORY_ALREADY_REGISTERED = 35,
	HSAKMT_STATUS_MEMORY_NOT_REGISTERED = 36,
	HSAKMT_STATUS_MEMORY_ALIGNMENT = 37,
} HSAKMT_STATUS;

/* The driver's version: see KFD_IOCTL_MINOR_VERSION. */
typedef struct _HsaVersionInfo {
	HSAuint32 KernelInterfaceMajorVersion;
	HSAuint32 KernelInterfaceMinorVersion;
} HsaVersionInfo;

/*
 * Topology
 */

/* The platform fields identify the firmware's ACPI CRAT table. */
typedef struct _HsaSystemProperties {
	HSAuint32 NumNodes;
	HSAuint32 PlatformOem;
	HSAuint32 PlatformId;
	HSAuint32 PlatformRev;
} HsaSystemProperties;

/* Major, Minor and Stepping spell the GPU's ISA: 9, 0 and 10 are gfx90a. */
typedef union {
	HSAuint32 Value;
	struct {
		unsigned int uCode : 10; /* the command processor's firmware */
		unsigned int Major : 6;
		unsigned int Minor : 8;
		unsigned int Stepping : 8;
	} ui32;
} HSA_ENGINE_ID;

typedef union {
	HSAuint32 Value;
	struct {
		unsigned int uCodeSDMA : 10; /* the copy engines' firmware */
		unsigned int uCodeRes : 10;
		unsigned int Reserved : 12;
	};
} HSA_ENGINE_VERSION;

typedef union {
	HSAuint32 Value;
	struct {
		unsigned int HotPluggable : 1;
		unsigned int HSAMMUPresent : 1; /* translates through the IOMMU */
		unsigned int SharedWithGraphics : 1;
		unsigned int QueueSizePowerOfTwo : 1;
		unsigned int QueueSize32bit : 1; /* rings are under 4 GiB */
		unsigned int QueueIdleEvent : 1;
		unsigned int VALimit : 1; /* addresses are narrower than the CPU's */
		unsigned int WatchPointsSupported : 1;
		unsigned int WatchPointsTotalBits : 4; /* log2 of their number */
		unsigned int DoorbellType : 2;
		unsigned int AQLQueueDoubleMap : 1; /* AQL rings need mapping twice */
		unsigned int DebugTrapSupported : 1;
		unsigned int WaveLaunchTrapOverrideSupported : 1;
		unsigned int WaveLaunchModeSupported : 1;
		unsigned int PreciseMemoryOperationsSupported : 1;
		unsigned int DEPRECATED_SRAM_EDCSupport : 1; /* always 0 */
		unsigned int Mem_EDCSupport : 1;	     /* VRAM has error correction on */
		unsigned int RASEventNotify : 1;
		unsigned int ASICRevision : 4;
		unsigned int SRAM_EDCSupport : 1; /* on-chip memory has it on */
		unsigned int SVMAPISupported : 1;
		unsigned int CoherentHostAccess : 1;	 /* of the CPU to VRAM */
		unsigned int DebugSupportedFirmware : 1; /* recent enough for a debugger */
		unsigned int PreciseALUOperationsSupported : 1;
		unsigned int PerQueueResetSupported : 1;
	} ui32;
} HSA_CAPABILITY;

typedef union {
	HSAuint32 Value;
	struct {
		unsigned int PerSDMAQueueResetSupported : 1;
		unsigned int AqlEmulationPm4_ : 1; /* on Linux: LDS overruns can be trapped */
		unsigned int Reserved : 30;
	} ui32;
} HSA_CAPABILITY2;

typedef union {
	HSAuint64 Value;
	struct {
		HSAuint64 WatchAddrMaskLoBit : 4;      /* lowest bit that a watch mask can have */
		HSAuint64 WatchAddrMaskHiBit : 6;      /* and the highest */
		HSAuint64 DispatchInfoAlwaysValid : 1; /* trap registers need no setup */
		HSAuint64 AddressWatchpointShareKind : 1; /* 1 if private to a process */
		HSAuint64 Reserved : 52;
	};
} HSA_DEBUG_PROPERTIES;

#define HSA_PUBLIC_NAME_SIZE 64

/*
 * Fields that do not apply to a node are 0. The structure has grown over the releases, and a
 * program built with older headers still gets the layout that it knows.
 */
typedef struct _HsaNodeProperties {
	HSAuint32 NumCPUCores;	    /* hardware threads */
	HSAuint32 NumFComputeCores; /* SIMD units; not 0 on a GPU */
	HSAuint32 NumNeuralCores;
	HSAuint32 NumMemoryBanks;
	HSAuint32 NumCaches;
	HSAuint32 NumIOLinks;
	HSAuint32 CComputeIdLo; /* processor id of the first CPU thread */
	HSAuint32 FComputeIdLo; /* processor id of the first SIMD unit */
	HSA_CAPABILITY Capability;
	HSA_CAPABILITY2 Capability2;
	HSAuint32 MaxWavesPerSIMD;
	HSAuint32 LDSSizeInKB;	  /* local data share */
	HSAuint32 GDSSizeInKB;	  /* global data share */
	HSAuint32 WaveFrontSize;  /* lanes in a wave */
	HSAuint32 NumShaderBanks; /* shader engines */
	HSAuint32 NumArrays;	  /* shader arrays in each engine */
	HSAuint32 NumCUPerArray;
	HSAuint32 NumSIMDPerCU;
	HSAuint32 MaxSlotsScratchCU; /* waves of one CU that can use scratch */
	HSA_ENGINE_ID EngineId;
	HSA_ENGINE_ID OverrideEngineId; /* from HSA_OVERRIDE_GFX_VERSION, else 0 */
	HSAuint16 VendorId;
	HSAuint16 DeviceId;
	HSAuint32 LocationId;	/* PCI bus, device and function */
	HSAuint64 LocalMemSize; /* in bytes */
	HSAuint32 MaxEngineClockMhzFCompute;
	HSAuint32 MaxEngineClockMhzCCompute;
	HSAint32 DrmRenderMinor;		       /* N of /dev/dri/renderDN */
	HSAuint16 MarketingName[HSA_PUBLIC_NAME_SIZE]; /* UTF-16, terminated */
	HSAuint8 AMDName[HSA_PUBLIC_NAME_SIZE];	       /* ASCII, terminated */
	HSA_ENGINE_VERSION uCodeEngineVersions;
	HSA_DEBUG_PROPERTIES DebugProperties;
	HSAuint64 HiveID;	      /* shared by GPUs joined through XGMI */
	HSAuint32 NumSdmaEngines;     /* copy engines for PCIe */
	HSAuint32 NumSdmaXgmiEngines; /* copy engines for XGMI */
	HSAuint8 NumSdmaQueuesPerEngine;
	HSAuint8 NumCpQueues;	 /* hardware slots for compute queues */
	HSAuint8 NumGws;	 /* global wave sync barriers */
	HSAuint8 Integrated;	 /* 1 on an APU */
	HSAuint32 Domain;	 /* of PCI */
	HSAuint64 UniqueID;	 /* the chip's serial number */
	HSAuint32 VGPRSizePerCU; /* in bytes */
	HSAuint32 SGPRSizePerCU; /* in bytes */
	HSAuint32 NumXcc;	 /* compute dies */
	HSAuint32 KFDGpuID;	 /* the driver's name for this GPU */
	HSAuint32 FamilyID;	 /* AMDGPU_FAMILY_* of libdrm */
	HSAuint32 CwsrSize;	 /* of a queue's save area for one XCC, if the driver says */
	HSAuint32 CtlStackSize;	 /* of the control stack within that, likewise */
	HSAuint32 LuidLowPart;	 /* 0 on Linux */
	HSAuint32 LuidHighPart;	 /* likewise */
	HSAuint64 WallClockKHz;	 /* the rate of GPUClockCounter */
	HSAuint32 FabricHandleSupported; /* 1 if buffers can be shared over UALink */
} HsaNodeProperties;

/* The sizes that a client was built with. Only the thunk for Windows asks for them. */
typedef struct _HsaStructureSizes {
	HSAuint16 StructureSizes; /* of this structure */
	HSAuint16 SizeOfHsaNodeProperties;
	HSAuint16 SizeOfHsaExternalHandleDesc;
	HSAuint16 Reserved[5];
} HsaStructureSizes;

typedef enum _HSA_HEAPTYPE {
	HSA_HEAPTYPE_SYSTEM = 0,
	HSA_HEAPTYPE_FRAME_BUFFER_PUBLIC = 1,  /* VRAM that the CPU can reach */
	HSA_HEAPTYPE_FRAME_BUFFER_PRIVATE = 2, /* VRAM that it cannot */
	HSA_HEAPTYPE_GPU_GDS = 3,
	HSA_HEAPTYPE_GPU_LDS = 4,
	HSA_HEAPTYPE_GPU_SCRATCH = 5,
	HSA_HEAPTYPE_DEVICE_SVM = 6, /* addresses that the CPU and GPUs share */
	HSA_HEAPTYPE_MMIO_REMAP = 7, /* a page of GPU registers */
	HSA_HEAPTYPE_NUMHEAPTYPES,
	HSA_HEAPTYPE_SIZE = 0xFFFFFFFF,
} HSA_HEAPTYPE;

typedef union {
	HSAuint32 MemoryProperty;
	struct {
		unsigned int HotPluggable : 1;
		unsigned int NonVolatile : 1;
		unsigned int Reserved : 30;
	} ui32;
} HSA_MEMORYPROPERTY;

/* One memory bank, or one address range with a special purpose */
typedef struct _HsaMemoryProperties {
	HSA_HEAPTYPE HeapType;
	union {
		HSAuint64 SizeInBytes;
		struct {
			HSAuint32 SizeInBytesLow;
			HSAuint32 SizeInBytesHigh;
		} ui32;
	};
	HSA_MEMORYPROPERTY Flags;
	HSAuint32 Width;	      /* of the bus, in bits */
	HSAuint32 MemoryClockMax;     /* in MHz */
	HSAuint64 VirtualBaseAddress; /* 0 unless the heap has fixed addresses */
} HsaMemoryProperties;

#define HSA_CPU_SIBLINGS    256
#define HSA_PROCESSORID_ALL 0xFFFFFFFF

typedef union {
	HSAuint32 Value;
	struct {
		unsigned int Data : 1;
		unsigned int Instruction : 1;
		unsigned int CPU : 1;
		unsigned int HSACU : 1; /* belongs to a GPU */
		unsigned int Reserved : 28;
	} ui32;
} HsaCacheType;

typedef struct _HaCacheProperties {
	HSAuint32 ProcessorIdLow; /* the first processor that uses it */
	HSAuint32 CacheLevel;
	HSAuint32 CacheSize;	 /* in KiB on a GPU, in bytes on a CPU */
	HSAuint32 CacheLineSize; /* in bytes */
	HSAuint32 CacheLinesPerTag;
	HSAuint32 CacheAssociativity;
	HSAuint32 CacheLatency; /* in nanoseconds */
	HsaCacheType CacheType;
	HSAuint32 SiblingMap[HSA_CPU_SIBLINGS]; /* 1 for each processor that shares it */
} HsaCacheProperties;

typedef struct _HsaCComputeProperties {
	HSAuint32 SiblingMap[HSA_CPU_SIBLINGS];
} HsaCComputeProperties;

typedef enum _HSA_IOLINKTYPE {
	HSA_IOLINKTYPE_UNDEFINED = 0,
	HSA_IOLINKTYPE_HYPERTRANSPORT = 1,
	HSA_IOLINKTYPE_PCIEXPRESS = 2,
	HSA_IOLINKTYPE_AMBA = 3,
	HSA_IOLINKTYPE_MIPI = 4,
	HSA_IOLINK_TYPE_QPI_1_1 = 5,
	HSA_IOLINK_TYPE_RESERVED1 = 6,
	HSA_IOLINK_TYPE_RESERVED2 = 7,
	HSA_IOLINK_TYPE_RAPID_IO = 8,
	HSA_IOLINK_TYPE_INFINIBAND = 9,
	HSA_IOLINK_TYPE_RESERVED3 = 10,
	HSA_IOLINK_TYPE_XGMI = 11,
	HSA_IOLINK_TYPE_XGOP = 12,
	HSA_IOLINK_TYPE_GZ = 13,
	HSA_IOLINK_TYPE_ETHERNET_RDMA = 14,
	HSA_IOLINK_TYPE_RDMA_OTHER = 15,
	HSA_IOLINK_TYPE_OTHER = 16,
	HSA_IOLINKTYPE_NUMIOLINKTYPES,
	HSA_IOLINKTYPE_SIZE = 0xFFFFFFFF,
} HSA_IOLINKTYPE;

typedef union {
	HSAuint32 LinkProperty;
	struct {
		unsigned int Override : 1; /* the other bits count only if this is set */
		unsigned int NonCoherent : 1;
		unsigned int NoAtomics32bit : 1;
		unsigned int NoAtomics64bit : 1;
		unsigned int NoPeerToPeerDMA : 1;
		unsigned int Reserved : 27;
	} ui32;
} HSA_LINKPROPERTY;

/* One direction of a path between two nodes */
typedef struct _HsaIoLinkProperties {
	HSA_IOLINKTYPE IoLinkType;
	HSAuint32 VersionMajor;
	HSAuint32 VersionMinor;
	HSAuint32 NodeFrom;
	HSAuint32 NodeTo;
	HSAuint32 Weight;	  /* distance; less is nearer */
	HSAuint32 MinimumLatency; /* in nanoseconds */
	HSAuint32 MaximumLatency;
	HSAuint32 MinimumBandwidth; /* in MB/s */
	HSAuint32 MaximumBandwidth;
	HSAuint32 RecTransferSize;  /* bytes per copy for full bandwidth */
	HSAuint32 RecSdmaEngIdMask; /* the copy engines best suited */
	HSA_LINKPROPERTY Flags;
} HsaIoLinkProperties;

typedef enum _HSA_DEVICE {
	HSA_DEVICE_CPU = 0,
	HSA_DEVICE_GPU = 1,
	MAX_HSA_DEVICE = 2,
} HSA_DEVICE;

/* An amdgpu_device_handle of libdrm */
typedef void *HsaAMDGPUDeviceHandle;

/* The caller supplies both arrays and their lengths, and gets back the lengths used. */
typedef struct _HsaGpuTileConfig {
	HSAuint32 *TileConfig;
	HSAuint32 *MacroTileConfig;
	HSAuint32 NumTileConfigs;
	HSAuint32 NumMacroTileConfigs;
	HSAuint32 GbAddrConfig;
	HSAuint32 NumBanks;
	HSAuint32 NumRanks;
	HSAuint32 Reserved[7];
} HsaGpuTileConfig;

/*
 * Memory
 */

typedef enum _HSA_CACHING_TYPE {
	HSA_CACHING_CACHED = 0,
	HSA_CACHING_NONCACHED = 1,
	HSA_CACHING_WRITECOMBINED = 2,
	HSA_CACHING_RESERVED = 3,
	HSA_CACHING_NUM_CACHING,
	HSA_CACHING_SIZE = 0xFFFFFFFF,
} HSA_CACHING_TYPE;

typedef enum _HSA_PAGE_SIZE {
	HSA_PAGE_SIZE_4KB = 0,
	HSA_PAGE_SIZE_64KB = 1,
	HSA_PAGE_SIZE_2MB = 2,
	HSA_PAGE_SIZE_1GB = 3,
} HSA_PAGE_SIZE;

/* How to allocate. With nothing set: pageable, writable and fine-grained. */
typedef struct _HsaMemFlags {
	union {
		struct {
			unsigned int NonPaged : 1;    /* resident; on a GPU node, in VRAM */
			unsigned int CachePolicy : 2; /* HSA_CACHING_TYPE */
			unsigned int ReadOnly : 1;
			unsigned int PageSize : 2;     /* HSA_PAGE_SIZE */
			unsigned int HostAccess : 1;   /* the CPU can use it too */
			unsigned int NoSubstitute : 1; /* fail rather than use other memory */
			unsigned int GDSMemory : 1;
			unsigned int Scratch : 1; /* backing for the waves' private data */
			unsigned int AtomicAccessFull : 1;
			unsigned int AtomicAccessPartial : 1; /* just the atomics of PCIe */
			unsigned int ExecuteAccess : 1;
			unsigned int CoarseGrain : 1;	   /* coherent only at synchronisation */
			unsigned int AQLQueueMemory : 1;   /* will hold an AQL ring */
			unsigned int FixedAddress : 1;	   /* at the caller's address, or fail */
			unsigned int NoNUMABind : 1;	   /* from any NUMA node */
			unsigned int Uncached : 1;	   /* bypasses the GPU's caches */
			unsigned int NoAddress : 1;	   /* VRAM alone; yields a handle */
			unsigned int OnlyAddress : 1;	   /* an address range alone */
			unsigned int ExtendedCoherent : 1; /* atomics have system scope */
			unsigned int GTTAccess : 1;	   /* firmware can reach it */
			unsigned int Contiguous : 1;	   /* physically, in VRAM */
			unsigned int ExecuteBlit : 1;	   /* will hold copy kernels */
			unsigned int QueueObject : 1;	   /* ignored on Linux */
			unsigned int Reserved : 7;
		} ui32;
		HSAuint32 Value;
	};
} HsaMemFlags;

/* Hints for mapping, which Linux has no use for */
typedef struct _HsaMemMapFlags {
	union {
		struct {
			unsigned int Reserved1 : 1;
			unsigned int CachePolicy : 2;
			unsigned int ReadOnly : 1;
			unsigned int PageSize : 2;
			unsigned int HostAccess : 1;
			unsigned int Migrate : 1;
			unsigned int Probe : 1;
			unsigned int Reserved : 23;
		} ui32;
		HSAuint32 Value;
	};
} HsaMemMapFlags;

typedef union {
	HSAuint32 Value;
	struct {
		unsigned int requiresVAddr : 1; /* even if no node is named */
		unsigned int kmtHandle : 1;	/* ignored on Linux */
	} ui32;
} HSA_REGISTER_MEM_FLAGS;

/* An imported dma-buf */
typedef struct _HsaGraphicsResourceInfo {
	void *MemoryAddress;
	HSAuint64 SizeInBytes;
	const void *Metadata; /* the library's, until the buffer is deregistered */
	HSAuint32 MetadataSizeInBytes;
	HSAuint32 NodeId;	   /* the GPU that exported it */
	HSAuint64 SizeHintInBytes; /* the caller's; Linux neither reads nor writes it */
} HsaGraphicsResourceInfo;

typedef enum _HSA_POINTER_TYPE {
	HSA_POINTER_UNKNOWN = 0,
	HSA_POINTER_ALLOCATED = 1,
	HSA_POINTER_REGISTERED_USER = 2,     /* the caller's own memory */
	HSA_POINTER_REGISTERED_GRAPHICS = 3, /* an imported dma-buf */
	HSA_POINTER_REGISTERED_SHARED = 4,   /* another process's buffer */
	HSA_POINTER_RESERVED_ADDR = 5,	     /* allocated with OnlyAddress */
} HSA_POINTER_TYPE;

/* The buffer that contains an address. Both arrays belong to the library. */
typedef struct _HsaPointerInfo {
	HSA_POINTER_TYPE Type;
	HSAuint32 Node; /* where it was allocated */
	HsaMemFlags MemFlags;
	void *CPUAddress;     /* of its first byte */
	HSAuint64 GPUAddress; /* likewise */
	HSAuint64 SizeInBytes;
	HSAuint32 NRegisteredNodes;
	HSAuint32 NMappedNodes;
	const HSAuint32 *RegisteredNodes;
	const HSAuint32 *MappedNodes;
	void *UserData; /* from hsaKmtSetMemoryUserData() */
} HsaPointerInfo;

/* Opaque, and meant to be copied to another process */
typedef HSAuint32 HsaSharedMemoryHandle[8];

typedef struct _HsaMemoryRange {
	void *MemoryAddress;
	HSAuint64 SizeInBytes;
} HsaMemoryRange;

/* The direction of hsaKmtAisReadWriteFile(), as seen from the file */
typedef enum _HsaAisFlags {
	HSA_AIS_READ = 1,
	HSA_AIS_WRITE = 2,
} HsaAisFlags;

/* A buffer from hsaKmtHandleImport(), which is an amdgpu_bo_handle of libdrm */
typedef struct _HsaMemoryObjectHandle *HsaMemoryObjectHandle;

/* Names a buffer to the other machines of a UALink fabric */
typedef struct _HsaFabricHandle {
	HSAuint64 handle[2];
} HsaFabricHandle;

/* The forms in which a buffer can travel. Linux uses the last two. */
typedef enum _HsaExternalHandleType {
	HSA_EXTERNAL_HANDLE_GEM_FLINK_NAME = 0,
	HSA_EXTERNAL_HANDLE_KMS = 1,
	HSA_EXTERNAL_HANDLE_DMA_BUF = 2,
	HSA_EXTERNAL_HANDLE_FABRIC = 3,
} HsaExternalHandleType;

/* What a GPU may do with a mapping of such a buffer */
typedef enum _HsaMemoryMapFlags {
	HSA_MEMORY_ACCESS_NONE = 0,
	HSA_MEMORY_ACCESS_RO = 1,
	HSA_MEMORY_ACCESS_WO = 2,
	HSA_MEMORY_ACCESS_RW = 3,
} HsaMemoryMapFlags;

typedef struct _HsaHandleImportDesc {
	HsaAMDGPUDeviceHandle device_handle; /* the GPU that imports */
	HsaExternalHandleType type;	     /* selects the union member */
	union {
		HSAint64 dmabuf_fd;
		HsaMemoryObjectHandle buf_handle;
		HsaFabricHandle fabric;
	};
	void *mem;	    /* ignored on Linux */
	HSAuint32 metadata; /* the tag that IPCHandle stores or expects */
} HsaHandleImportDesc;

typedef struct _HsaHandleImportFlags {
	struct {
		unsigned int IPCHandle : 1; /* use the buffer's tag */
		unsigned int SysMem : 1;    /* the buffer is host memory, and gets no new tag */
		unsigned int UpdateMetadata : 1; /* store the tag instead of expecting it */
		unsigned int Reserved : 29;
	} ui32;
} HsaHandleImportFlags;

typedef struct _HsaHandleImportResult {
	HsaMemoryObjectHandle buf_handle;
	int dmabuf_fd;
	HSAuint64 alloc_size;
	HSAuint32 metadata; /* the tag that the buffer had, where it was kept or was unexpected */
} HsaHandleImportResult;

typedef struct _HsaHandleExportDesc {
	HsaAMDGPUDeviceHandle device_handle; /* the GPU that imported it */
	HsaExternalHandleType type;
	HsaMemoryObjectHandle buf_handle;
	HSAuint64 size; /* ignored on Linux */
} HsaHandleExportDesc;

typedef struct _HsaHandleExportFlags {
	struct {
		unsigned int Reserved : 32;
	} ui32;
} HsaHandleExportFlags;

typedef struct _HsaMemoryExportResult {
	union {
		HSAint32 dmabuf_fd;
		HsaFabricHandle fabric;
	};
} HsaMemoryExportResult;

typedef enum _HSA_SVM_FLAGS {
	HSA_SVM_FLAG_HOST_ACCESS = 0x00000001,	     /* the CPU can always reach it */
	HSA_SVM_FLAG_COHERENT = 0x00000002,	     /* fine-grained */
	HSA_SVM_FLAG_HIVE_LOCAL = 0x00000004,	     /* anywhere in the preferred GPU's hive */
	HSA_SVM_FLAG_GPU_RO = 0x00000008,	     /* GPUs cannot write */
	HSA_SVM_FLAG_GPU_EXEC = 0x00000010,	     /* GPUs can run it */
	HSA_SVM_FLAG_GPU_READ_MOSTLY = 0x00000020,   /* GPUs seldom write */
	HSA_SVM_FLAG_GPU_ALWAYS_MAPPED = 0x00000040, /* never left to page faults */
	HSA_SVM_FLAG_EXT_COHERENT = 0x00000080,	     /* also for device-scope atomics */
} HSA_SVM_FLAGS;

/* Each comment says what the attribute's value is. */
typedef enum _HSA_SVM_ATTR_TYPE {
	HSA_SVM_ATTR_PREFERRED_LOC,   /* a node, or INVALID_NODEID for any */
	HSA_SVM_ATTR_PREFETCH_LOC,    /* a node to migrate to now */
	HSA_SVM_ATTR_ACCESS,	      /* a GPU node that may use the range */
	HSA_SVM_ATTR_ACCESS_IN_PLACE, /* one that may, without migrating it */
	HSA_SVM_ATTR_NO_ACCESS,	      /* one that may not */
	HSA_SVM_ATTR_SET_FLAGS,	      /* HSA_SVM_FLAGS */
	HSA_SVM_ATTR_CLR_FLAGS,	      /* HSA_SVM_FLAGS */
	HSA_SVM_ATTR_GRANULARITY,     /* log2 of the pages that migrate together */
} HSA_SVM_ATTR_TYPE;

typedef struct _HSA_SVM_ATTRIBUTE {
	HSAuint32 type; /* HSA_SVM_ATTR_TYPE */
	HSAuint32 value;
} HSA_SVM_ATTRIBUTE;

/*
 * Queues
 */

typedef enum _HSA_QUEUE_PRIORITY {
	HSA_QUEUE_PRIORITY_MINIMUM = -3,
	HSA_QUEUE_PRIORITY_LOW = -2,
	HSA_QUEUE_PRIORITY_BELOW_NORMAL = -1,
	HSA_QUEUE_PRIORITY_NORMAL = 0,
	HSA_QUEUE_PRIORITY_ABOVE_NORMAL = 1,
	HSA_QUEUE_PRIORITY_HIGH = 2,
	HSA_QUEUE_PRIORITY_MAXIMUM = 3,
	HSA_QUEUE_PRIORITY_NUM_PRIORITY,
	HSA_QUEUE_PRIORITY_SIZE = 0xFFFFFFFF,
} HSA_QUEUE_PRIORITY;

/* Linux has the five kinds that are described. */
typedef enum _HSA_QUEUE_TYPE {
	HSA_QUEUE_COMPUTE = 1, /* PM4 packets */
	HSA_QUEUE_SDMA = 2,    /* copies over PCIe */
	HSA_QUEUE_MULTIMEDIA_DECODE = 3,
	HSA_QUEUE_MULTIMEDIA_ENCODE = 4,
	HSA_QUEUE_SDMA_XGMI = 5,      /* copies over XGMI */
	HSA_QUEUE_SDMA_BY_ENG_ID = 6, /* copies on a chosen engine */
	HSA_QUEUE_COMPUTE_OS = 11,
	HSA_QUEUE_SDMA_OS = 12,
	HSA_QUEUE_MULTIMEDIA_DECODE_OS = 13,
	HSA_QUEUE_MULTIMEDIA_ENCODE_OS = 14,
	HSA_QUEUE_COMPUTE_AQL = 21, /* AQL packets */
	HSA_QUEUE_DMA_AQL = 22,
	HSA_QUEUE_DMA_AQL_XGMI = 23,
	HSA_QUEUE_TYPE_SIZE = 0xFFFFFFFF,
} HSA_QUEUE_TYPE;

/*
 * A compute queue has a save area, to which the GPU writes its waves when it preempts them. This
 * header comes first, then the control stack, the wave state and room for a debugger. Offsets and
 * sizes are in bytes, and count from the header.
 */
typedef struct {
	HSAuint32 ControlStackOffset;
	HSAuint32 ControlStackSize;
	HSAuint32 WaveStateOffset;
	HSAuint32 WaveStateSize;
	HSAuint32 DebugOffset;
	HSAuint32 DebugSize;
	volatile HSAint64 *ErrorReason; /* receives a mask of exceptions */
	HSAuint32 ErrorEventId;		/* is signalled after that */
	HSAuint32 Reserved1;
} HsaUserContextSaveAreaHeader;

/* The pointers lead into the library's memory, and last as long as the queue. */
typedef struct {
	HSAuint32 QueueDetailError;
	HSAuint32 QueueTypeExtended;
	HSAuint32 NumCUAssigned; /* bits in CUMaskInfo */
	HSAuint32 *CUMaskInfo;
	HSAuint32 *UserContextSaveArea; /* the saved wave state */
	HSAuint64 SaveAreaSizeInBytes;
	HSAuint32 *ControlStackTop;
	HSAuint64 ControlStackUsedInBytes;
	HsaUserContextSaveAreaHeader *SaveAreaHeader;
	HSAuint64 Reserved2;
	HSAuint64 SaveAreaAllocSize; /* the whole save area of one XCC, used or not */
} HsaQueueInfo;

/*
 * How to drive a queue: write packets to its ring, advance the write pointer, and store the new
 * value in the doorbell. An AQL queue's creator supplies the read and write pointers; all others
 * come from the library.
 */
typedef struct _HsaQueueResource {
	HSA_QUEUEID QueueId;
	union {
		HSAuint32 *Queue_DoorBell;
		HSAuint64 *Queue_DoorBell_aql;
		HSAuint64 QueueDoorBell;
	};
	union {
		HSAuint32 *Queue_write_ptr;
		HSAuint64 *Queue_write_ptr_aql;
		HSAuint64 QueueWptrValue;
	};
	union {
		HSAuint32 *Queue_read_ptr;
		HSAuint64 *Queue_read_ptr_aql;
		HSAuint64 QueueRptrValue;
	};
	volatile HSAint64 *ErrorReason; /* in: see HsaUserContextSaveAreaHeader */
} HsaQueueResource;

/* A graphics driver's semaphore. Linux has no way to import one. */
typedef struct _HSA_EXTERNAL_SEMAPHORE_HANDLE {
	HSAuint64 handle;
} HSA_EXTERNAL_SEMAPHORE_HANDLE;

typedef enum _HSA_EXTERNAL_SEMAPHORE_HANDLE_TYPE {
	HSA_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_WIN32 = 0,
	HSA_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_WIN32_KMT = 1,
	HSA_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD = 2,
} HSA_EXTERNAL_SEMAPHORE_HANDLE_TYPE;

/* No function uses this. */
typedef struct _HsaQueueReport {
	HSAuint32 VMID;
	void *QueueAddress;
	HSAuint64 QueueSize;
} HsaQueueReport;

/*
 * Events
 */

/* Linux raises the three kinds that are described; the caller can set any kind itself. */
typedef enum _HSA_EVENTTYPE {
	HSA_EVENTTYPE_SIGNAL = 0, /* set by a packet or a wave */
	HSA_EVENTTYPE_NODECHANGE = 1,
	HSA_EVENTTYPE_DEVICESTATECHANGE = 2,
	HSA_EVENTTYPE_HW_EXCEPTION = 3, /* a GPU was reset */
	HSA_EVENTTYPE_SYSTEM_EVENT = 4,
	HSA_EVENTTYPE_DEBUG_EVENT = 5,
	HSA_EVENTTYPE_PROFILE_EVENT = 6,
	HSA_EVENTTYPE_QUEUE_EVENT = 7,
	HSA_EVENTTYPE_MEMORY = 8, /* a GPU access faulted */
	HSA_EVENTTYPE_MAXID,
	HSA_EVENTTYPE_TYPE_SIZE = 0xFFFFFFFF,
} HSA_EVENTTYPE;

typedef HSAuint32 HSA_EVENTID;

/* The caller's own variable that goes with an event */
typedef struct _HsaSyncVar {
	union {
		void *UserData;
		HSAuint64 UserDataPtrValue;
	} SyncVar;
	HSAuint64 SyncVarSize;
} HsaSyncVar;

typedef enum _HSA_EVENTTYPE_NODECHANGE_FLAGS {
	HSA_EVENTTYPE_NODECHANGE_ADD = 0,
	HSA_EVENTTYPE_NODECHANGE_REMOVE = 1,
	HSA_EVENTTYPE_NODECHANGE_SIZE = 0xFFFFFFFF,
} HSA_EVENTTYPE_NODECHANGE_FLAGS;

typedef struct _HsaNodeChange {
	HSA_EVENTTYPE_NODECHANGE_FLAGS Flags;
} HsaNodeChange;

typedef enum _HSA_EVENTTYPE_DEVICESTATECHANGE_FLAGS {
	HSA_EVENTTYPE_DEVICESTATUSCHANGE_START = 0,
	HSA_EVENTTYPE_DEVICESTATUSCHANGE_STOP = 1,
	HSA_EVENTTYPE_DEVICESTATUSCHANGE_SIZE = 0xFFFFFFFF,
} HSA_EVENTTYPE_DEVICESTATECHANGE_FLAGS;

typedef struct _HsaDeviceStateChange {
	HSAuint32 NodeId;
	HSA_DEVICE Device;
	HSA_EVENTTYPE_DEVICESTATECHANGE_FLAGS Flags;
} HsaDeviceStateChange;

typedef enum _HSA_EVENTID_MEMORYFLAGS {
	HSA_EVENTID_MEMORY_RECOVERABLE = 0,
	HSA_EVENTID_MEMORY_FATAL_PROCESS = 1,
	HSA_EVENTID_MEMORY_FATAL_VM = 2,
} HSA_EVENTID_MEMORYFLAGS;

typedef struct _HsaAccessAttributeFailure {
	unsigned int NotPresent : 1; /* nothing is mapped there */
	unsigned int ReadOnly : 1;   /* a forbidden write */
	unsigned int NoExecute : 1;  /* a forbidden instruction fetch */
	unsigned int GpuAccess : 1;
	unsigned int ECC : 1;	    /* the memory is corrupt */
	unsigned int Imprecise : 1; /* the address is only approximate */
	unsigned int ErrorType : 3; /* KFD_MEM_ERR_* */
	unsigned int Reserved : 23;
} HsaAccessAttributeFailure;

typedef struct _HsaMemoryAccessFault {
	HSAuint32 NodeId;
	HSAuint64 VirtualAddress;
	HsaAccessAttributeFailure Failure;
	HSA_EVENTID_MEMORYFLAGS Flags;
} HsaMemoryAccessFault;

typedef enum _HSA_EVENTID_HW_EXCEPTION_CAUSE {
	HSA_EVENTID_HW_EXCEPTION_GPU_HANG = 0,
	HSA_EVENTID_HW_EXCEPTION_ECC = 1,
} HSA_EVENTID_HW_EXCEPTION_CAUSE;

typedef struct _HsaHwException {
	HSAuint32 NodeId;
	HSAuint32 ResetType;  /* 0 for the whole GPU, 1 for one engine */
	HSAuint32 MemoryLost; /* 1 if VRAM did not survive */
	HSA_EVENTID_HW_EXCEPTION_CAUSE ResetCause;
} HsaHwException;

/* EventType selects the union member. A wait fills in those for faults and resets. */
typedef struct _HsaEventData {
	HSA_EVENTTYPE EventType;
	union {
		HsaSyncVar SyncVar;
		HsaNodeChange NodeChangeState;
		HsaDeviceStateChange DeviceState;
		HsaMemoryAccessFault MemoryAccessFault;
		HsaHwException HwException;
	} EventData;
	HSAuint64 HWData1; /* the driver's id for the event */
	HSAuint64 HWData2; /* address of its mailbox, which the GPU writes */
	HSAuint32 HWData3; /* the interrupt payload that signals it */
} HsaEventData;

typedef struct _HsaEventDescriptor {
	HSA_EVENTTYPE EventType;
	HSAuint32 NodeId;
	HsaSyncVar SyncVar;
} HsaEventDescriptor;

typedef struct _HsaEvent {
	HSA_EVENTID EventId;
	HsaEventData EventData;
} HsaEvent;

typedef enum _HsaEventTimeout {
	HSA_EVENTTIMEOUT_IMMEDIATE = 0,
	HSA_EVENTTIMEOUT_INFINITE = 0xFFFFFFFF,
} HsaEventTimeOut;

/* The records that can be read from the descriptor of hsaKmtOpenSMI() */
typedef enum _HSA_SMI_EVENT {
	HSA_SMI_EVENT_NONE = 0,
	HSA_SMI_EVENT_VMFAULT = 1,
	HSA_SMI_EVENT_THERMAL_THROTTLE = 2,
	HSA_SMI_EVENT_GPU_PRE_RESET = 3,
	HSA_SMI_EVENT_GPU_POST_RESET = 4,
	HSA_SMI_EVENT_MIGRATE_START = 5,
	HSA_SMI_EVENT_MIGRATE_END = 6,
	HSA_SMI_EVENT_PAGE_FAULT_START = 7,
	HSA_SMI_EVENT_PAGE_FAULT_END = 8,
	HSA_SMI_EVENT_QUEUE_EVICTION = 9,
	HSA_SMI_EVENT_QUEUE_RESTORE = 10,
	HSA_SMI_EVENT_UNMAP_FROM_GPU = 11,
	HSA_SMI_EVENT_INDEX_MAX = 12,
	HSA_SMI_EVENT_ALL_PROCESS = 64, /* also those of other processes; privileged */
} HSA_EVENT_TYPE;

#define HSA_SMI_EVENT_MASK_FROM_INDEX(i) (1ULL << ((i) - 1))
#define HSA_SMI_EVENT_MSG_SIZE		 96

/* The causes that those records give */
typedef enum _HSA_MIGRATE_TRIGGERS {
	HSA_MIGRATE_TRIGGER_PREFETCH,
	HSA_MIGRATE_TRIGGER_PAGEFAULT_GPU,
	HSA_MIGRATE_TRIGGER_PAGEFAULT_CPU,
	HSA_MIGRATE_TRIGGER_TTM_EVICTION,
} HSA_MIGRATE_TRIGGERS;

typedef enum _HSA_QUEUE_EVICTION_TRIGGERS {
	HSA_QUEUE_EVICTION_TRIGGER_SVM,
	HSA_QUEUE_EVICTION_TRIGGER_USERPTR,
	HSA_QUEUE_EVICTION_TRIGGER_TTM,
	HSA_QUEUE_EVICTION_TRIGGER_SUSPEND,
	HSA_QUEUE_EVICTION_CRIU_CHECKPOINT,
	HSA_QUEUE_EVICTION_CRIU_RESTORE,
} HSA_QUEUE_EVICTION_TRIGGERS;

typedef enum _HSA_SVM_UNMAP_TRIGGERS {
	HSA_SVM_UNMAP_TRIGGER_MMU_NOTIFY,
	HSA_SVM_UNMAP_TRIGGER_MMU_NOTIFY_MIGRATE,
	HSA_SVM_UNMAP_TRIGGER_UNMAP_FROM_CPU,
} HSA_SVM_UNMAP_TRIGGERS;

/*
 * Debugging
 */

/* From hsaKmtGetRuntimeCapabilities() */
#define HSA_RUNTIME_ENABLE_CAPS_SUPPORTS_CORE_DUMP_MASK 0x80000000

/* Numbered like enum kfd_dbg_trap_exception_code */
typedef enum _HSA_DBG_TRAP_EXCEPTION_CODE {
	HSA_DBG_EC_NONE = 0,
	HSA_DBG_EC_QUEUE_WAVE_ABORT = 1,
	HSA_DBG_EC_QUEUE_WAVE_TRAP = 2,
	HSA_DBG_EC_QUEUE_WAVE_MATH_ERROR = 3,
	HSA_DBG_EC_QUEUE_WAVE_ILLEGAL_INSTRUCTION = 4,
	HSA_DBG_EC_QUEUE_WAVE_MEMORY_VIOLATION = 5,
	HSA_DBG_EC_QUEUE_WAVE_APERTURE_VIOLATION = 6,
	HSA_DBG_EC_QUEUE_PACKET_DISPATCH_DIM_INVALID = 16,
	HSA_DBG_EC_QUEUE_PACKET_DISPATCH_GROUP_SEGMENT_SIZE_INVALID = 17,
	HSA_DBG_EC_QUEUE_PACKET_DISPATCH_CODE_INVALID = 18,
	HSA_DBG_EC_QUEUE_PACKET_RESERVED = 19,
	HSA_DBG_EC_QUEUE_PACKET_UNSUPPORTED = 20,
	HSA_DBG_EC_QUEUE_PACKET_DISPATCH_WORK_GROUP_SIZE_INVALID = 21,
	HSA_DBG_EC_QUEUE_PACKET_DISPATCH_REGISTER_INVALID = 22,
	HSA_DBG_EC_QUEUE_PACKET_VENDOR_UNSUPPORTED = 23,
	HSA_DBG_EC_QUEUE_PREEMPTION_ERROR = 30,
	HSA_DBG_EC_QUEUE_NEW = 31,
	HSA_DBG_EC_DEVICE_QUEUE_DELETE = 32,
	HSA_DBG_EC_DEVICE_MEMORY_VIOLATION = 33,
	HSA_DBG_EC_DEVICE_RAS_ERROR = 34,
	HSA_DBG_EC_DEVICE_FATAL_HALT = 35,
	HSA_DBG_EC_DEVICE_NEW = 36,
	HSA_DBG_EC_PROCESS_RUNTIME = 48,
	HSA_DBG_EC_PROCESS_DEVICE_REMOVE = 49,
	HSA_DBG_EC_MAX,
} HSA_DBG_TRAP_EXCEPTION_CODE;

#define HSA_EC_MASK(ecode) (1ULL << ((ecode) - 1))

typedef enum _HSA_DBG_TRAP_OVERRIDE {
	HSA_DBG_TRAP_OVERRIDE_OR = 0,
	HSA_DBG_TRAP_OVERRIDE_REPLACE = 1,
	HSA_DBG_TRAP_OVERRIDE_NUM,
} HSA_DBG_TRAP_OVERRIDE;

typedef enum _HSA_DBG_TRAP_MASK {
	HSA_DBG_TRAP_MASK_FP_INVALID = 1,
	HSA_DBG_TRAP_MASK_FP_INPUT_DENOMAL = 2,
	HSA_DBG_TRAP_MASK_FP_DIVIDE_BY_ZERO = 4,
	HSA_DBG_TRAP_MASK_FP_OVERFLOW = 8,
	HSA_DBG_TRAP_MASK_FP_UNDERFLOW = 16,
	HSA_DBG_TRAP_MASK_FP_INEXACT = 32,
	HSA_DBG_TRAP_MASK_INT_DIVIDE_BY_ZERO = 64,
	HSA_DBG_TRAP_MASK_DBG_ADDRESS_WATCH = 128,
	HSA_DBG_TRAP_MASK_DBG_MEMORY_VIOLATION = 256,
} HSA_DBG_TRAP_MASK;

typedef enum _HSA_DBG_WAVE_LAUNCH_MODE {
	HSA_DBG_WAVE_LAUNCH_MODE_NORMAL = 0,
	HSA_DBG_WAVE_LAUNCH_MODE_HALT = 1,
	HSA_DBG_WAVE_LAUNCH_MODE_KILL = 2,
	HSA_DBG_WAVE_LAUNCH_MODE_SINGLE_STEP = 3,
	HSA_DBG_WAVE_LAUNCH_MODE_DISABLE = 4,
	HSA_DBG_WAVE_LAUNCH_MODE_NUM,
} HSA_DBG_WAVE_LAUNCH_MODE;

typedef enum HSA_DBG_NODE_CONTROL {
	HSA_DBG_NODE_CONTROL_FLAG_MAX = 0x01,
} HSA_DBG_NODE_CONTROL;

typedef enum _HSA_DEBUG_EVENT_TYPE {
	HSA_DEBUG_EVENT_TYPE_NONE = 0,
	HSA_DEBUG_EVENT_TYPE_TRAP = 1,
	HSA_DEBUG_EVENT_TYPE_VMFAULT = 2,
	HSA_DEBUG_EVENT_TYPE_TRAP_VMFAULT = 3,
} HSA_DEBUG_EVENT_TYPE;

typedef enum _HSA_DBG_WATCH_MODE {
	HSA_DBG_WATCH_READ = 0,
	HSA_DBG_WATCH_NONREAD = 1, /* writes and atomics */
	HSA_DBG_WATCH_ATOMIC = 2,
	HSA_DBG_WATCH_ALL = 3,
	HSA_DBG_WATCH_NUM,
} HSA_DBG_WATCH_MODE;

/* What hsaKmtDbgWavefrontControl() does, and to which waves */
typedef enum _HSA_DBG_WAVEOP {
	HSA_DBG_WAVEOP_HALT = 1,
	HSA_DBG_WAVEOP_RESUME = 2,
	HSA_DBG_WAVEOP_KILL = 3,
	HSA_DBG_WAVEOP_DEBUG = 4,
	HSA_DBG_WAVEOP_TRAP = 5,
	HSA_DBG_NUM_WAVEOP = 5,
	HSA_DBG_MAX_WAVEOP = 0xFFFFFFFF,
} HSA_DBG_WAVEOP;

typedef enum _HSA_DBG_WAVEMODE {
	HSA_DBG_WAVEMODE_SINGLE = 0,
	HSA_DBG_WAVEMODE_BROADCAST_PROCESS = 2,
	HSA_DBG_WAVEMODE_BROADCAST_PROCESS_CU = 3,
	HSA_DBG_NUM_WAVEMODE = 3,
	HSA_DBG_MAX_WAVEMODE = 0xFFFFFFFF,
} HSA_DBG_WAVEMODE;

typedef enum _HSA_DBG_WAVEMSG_TYPE {
	HSA_DBG_WAVEMSG_AUTO = 0,
	HSA_DBG_WAVEMSG_USER = 1,
	HSA_DBG_WAVEMSG_ERROR = 2,
	HSA_DBG_NUM_WAVEMSG,
	HSA_DBG_MAX_WAVEMSG = 0xFFFFFFFF,
} HSA_DBG_WAVEMSG_TYPE;

/* Value locates a wave, in an encoding of the hardware's. */
typedef struct _HsaDbgWaveMsgAMDGen2 {
	HSAuint32 Value;
	HSAuint32 Reserved2;
} HsaDbgWaveMsgAMDGen2;

typedef union _HsaDbgWaveMessageAMD {
	HsaDbgWaveMsgAMDGen2 WaveMsgInfoGen2;
} HsaDbgWaveMessageAMD;

typedef struct _HsaDbgWaveMessage {
	void *MemoryVA;
	HsaDbgWaveMessageAMD DbgWaveMsg;
} HsaDbgWaveMessage;

/*
 * Profiling
 */

/* Read at one moment, so that GPU timestamps can be converted to the system's */
typedef struct _HsaClockCounters {
	HSAuint64 GPUClockCounter;
	HSAuint64 CPUClockCounter;    /* CLOCK_MONOTONIC_RAW, in nanoseconds */
	HSAuint64 SystemClockCounter; /* CLOCK_BOOTTIME */
	HSAuint64 SystemClockFrequencyHz;
} HsaClockCounters;

#ifndef DEFINE_GUID
typedef struct _HSA_UUID {
	HSAuint32 Data1;
	HSAuint16 Data2;
	HSAuint16 Data3;
	HSAuint8 Data4[8];
} HSA_UUID;

#define HSA_DEFINE_UUID(name, dw, w1, w2, b1, b2, b3, b4, b5, b6, b7, b8) \
	static const HSA_UUID name = { dw, w1, w2, { b1, b2, b3, b4, b5, b6, b7, b8 } }
#else
#define HSA_UUID	GUID
#define HSA_DEFINE_UUID DEFINE_GUID
#endif

/* The hardware blocks that have counters */
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_CB, 0x9ba429c6, 0xaf2d, 0x4b38, 0xb3, 0x49, 0x15, 0x72, 0x71,
		0xbe, 0xac, 0x6a);
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_CPF, 0x2b0ad2b5, 0x1c43, 0x4f46, 0xa7, 0xbc, 0xe1, 0x19, 0x41,
		0x1e, 0xa6, 0xc9);
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_CPG, 0x590ec94d, 0x20f0, 0x448f, 0x8d, 0xff, 0x31, 0x6c, 0x67,
		0x9d, 0xe7, 0xff);
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_DB, 0x3d1a47fc, 0x0013, 0x4ed4, 0x83, 0x06, 0x82, 0x2c, 0xa0,
		0xb7, 0xa6, 0xc2);
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_GDS, 0xf59276ec, 0x2526, 0x4bf8, 0x8e, 0xc0, 0x11, 0x8f, 0x77,
		0x70, 0x0d, 0xc9);
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_GRBM, 0x8f00933c, 0xc33d, 0x4801, 0x97, 0xb7, 0x70, 0x07, 0xf7,
		0x85, 0x73, 0xad);
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_GRBMSE, 0x34ebd8d7, 0x7c8b, 0x4d15, 0x88, 0xfa, 0x0e, 0x4e,
		0x4a, 0xf5, 0x9a, 0xc1);
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_IA, 0x34276944, 0x4264, 0x4fcd, 0x9d, 0x6e, 0xae, 0x26, 0x45,
		0x82, 0xec, 0x51);
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_MC, 0x13900b57, 0x4956, 0x4d98, 0x81, 0xd0, 0x68, 0x52, 0x19,
		0x37, 0xf5, 0x9c);
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_PASC, 0xb0e7fb5d, 0x0efc, 0x4744, 0xb5, 0x16, 0x5d, 0x23, 0xdc,
		0x1f, 0xd5, 0x6c);
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_PASU, 0x9a152b6a, 0x1fad, 0x45f2, 0xa5, 0xbf, 0xf1, 0x63, 0x82,
		0x6b, 0xd0, 0xcd);
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_SPI, 0xeda81044, 0xd62c, 0x47eb, 0xaf, 0x89, 0x4f, 0x6f, 0xbf,
		0x3b, 0x38, 0xe0);
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_SRBM, 0x9f8040e0, 0x6830, 0x4019, 0xac, 0xc8, 0x46, 0x3c, 0x9e,
		0x44, 0x5b, 0x89);
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_SQ, 0xb5c396b6, 0xd310, 0x47e4, 0x86, 0xfc, 0x5c, 0xc3, 0x4,
		0x3a, 0xf5, 0x8);
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_SX, 0xbdb8d737, 0x43cc, 0x4162, 0xbe, 0x52, 0x51, 0xcf, 0xb8,
		0x47, 0xbe, 0xaf);
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_TA, 0xc01ee43d, 0xad92, 0x44b1, 0x8a, 0xb9, 0xbe, 0x5e, 0x69,
		0x6c, 0xee, 0xa7);
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_TCA, 0x333e393f, 0xe147, 0x4f49, 0xa6, 0xd1, 0x60, 0x91, 0x4c,
		0x70, 0x86, 0xb0);
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_TCC, 0x848ce855, 0xd805, 0x4566, 0xa8, 0xab, 0x73, 0xe8, 0x84,
		0xcc, 0x6b, 0xff);
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_TCP, 0xe10a013b, 0x17d4, 0x4bf5, 0xb0, 0x89, 0x42, 0x95, 0x91,
		0x05, 0x9b, 0x60);
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_TCS, 0x4126245c, 0x4d96, 0x4d1a, 0x8a, 0xed, 0xa9, 0x39, 0xd4,
		0xcc, 0x8e, 0xc9);
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_TD, 0x7d7c0fe4, 0xfe41, 0x4fea, 0x92, 0xc9, 0x45, 0x44, 0xd7,
		0x70, 0x6d, 0xc6);
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_VGT, 0x0b6a8cb7, 0x7a01, 0x409f, 0xa2, 0x2c, 0x30, 0x14, 0x85,
		0x4f, 0x13, 0x59);
HSA_DEFINE_UUID(HSA_PROFILEBLOCK_AMD_WD, 0x0e176789, 0x46ed, 0x4b02, 0x97, 0x2a, 0x91, 0x6d, 0x2f,
		0xac, 0x24, 0x4a);

/* The kernel reads privileged counters; packets on a queue read the others. */
typedef enum _HSA_PROFILE_TYPE {
	HSA_PROFILE_TYPE_PRIVILEGED_IMMEDIATE = 0,
	HSA_PROFILE_TYPE_PRIVILEGED_STREAMING = 1,
	HSA_PROFILE_TYPE_NONPRIV_IMMEDIATE = 2,
	HSA_PROFILE_TYPE_NONPRIV_STREAMING = 3,
	HSA_PROFILE_TYPE_NUM,
	HSA_PROFILE_TYPE_SIZE = 0xFFFFFFFF,
} HSA_PROFILE_TYPE;

typedef struct _HsaCounterFlags {
	union {
		struct {
			unsigned int Global : 1; /* counts for all processes together */
			unsigned int Resettable : 1;
			unsigned int ReadOnly : 1;
			unsigned int Stream : 1;
			unsigned int Reserved : 28;
		} ui32;
		HSAuint32 Value;
	};
} HsaCounterFlags;

typedef struct _HsaCounter {
	HSA_PROFILE_TYPE Type;
	HSAuint64 CounterId; /* within its block */
	HSAuint32 CounterSizeInBits;
	HSAuint64 CounterMask;
	HsaCounterFlags Flags;
	HSAuint32 BlockIndex;
} HsaCounter;

typedef struct _HsaCounterBlockProperties {
	HSA_UUID BlockId;
	HSAuint32 NumCounters;
	HSAuint32 NumConcurrent; /* how many can count at once */
	HsaCounter Counters[1];	 /* really NumCounters long */
} HsaCounterBlockProperties;

/* Blocks differ in length: each begins where the previous one's counters end. */
typedef struct _HsaCounterProperties {
	HSAuint32 NumBlocks;
	HSAuint32 NumConcurrent;
	HsaCounterBlockProperties Blocks[1];
} HsaCounterProperties;

typedef HSAuint64 HSATraceId;

typedef struct _HsaPmcTraceRoot {
	HSAuint64 TraceBufferMinSizeBytes;
	HSAuint32 NumberOfPasses;
	HSATraceId TraceId;
} HsaPmcTraceRoot;

typedef HSAuint32 HsaPcSamplingTraceId;

typedef enum _HSA_PC_SAMPLING_METHOD_KIND {
	HSA_PC_SAMPLING_METHOD_KIND_HOSTTRAP_V1 = 1,
	HSA_PC_SAMPLING_METHOD_KIND_STOCHASTIC_V1,
} HSA_PC_SAMPLING_METHOD_KIND;

typedef enum _HSA_PC_SAMPLING_UNITS {
	HSA_PC_SAMPLING_UNIT_INTERVAL_MICROSECONDS,
	HSA_PC_SAMPLING_UNIT_INTERVAL_CYCLES,
	HSA_PC_SAMPLING_UNIT_INTERVAL_INSTRUCTIONS,
} HSA_PC_SAMPLING_UNIT_INTERVAL;

/* A way to sample: one that a GPU offers, or the one chosen for a session */
typedef struct _HsaPcSamplingInfo {
	HSAuint64 value; /* the interval between samples */
	HSAuint64 value_min;
	HSAuint64 value_max;
	HSAuint64 flags; /* KFD_IOCTL_PCS_FLAG_* */
	HSA_PC_SAMPLING_METHOD_KIND method;
	HSA_PC_SAMPLING_UNIT_INTERVAL units;
} HsaPcSamplingInfo;

#pragma pack(pop, hsakmttypes_h)

#ifdef __cplusplus
}
#endif

#endif
