// SPDX-License-Identifier: Apache-2.0
//
// nvrtc FILE OPTIONS...: compiles a file to a cubin, which needs no GPU. Any warning is a failure.
#include <cuda.h>
#include <nvrtc.h>

#include <cstdio>
#include <string>

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  if (int major = 0, minor = 0; nvrtcVersion(&major, &minor) != 0 || major * 1000 + minor * 10 != CUDA_VERSION) {
    std::printf("NVRTC %d.%d is from another toolkit than nvcc\n", major, minor);
    return 2;
  }
  std::string const source = "#include \"" + std::string{argv[1]} + "\"\n";
  nvrtcProgram program = nullptr;
  if (nvrtcCreateProgram(&program, source.c_str(), "jit.cu", 0, nullptr, nullptr) != NVRTC_SUCCESS) return 2;
  nvrtcResult const result = nvrtcCompileProgram(program, argc - 2, argv + 2);

  size_t size = 0;
  nvrtcGetProgramLogSize(program, &size);
  std::string log(size, '\0');
  nvrtcGetProgramLog(program, log.data());
  size_t cubin = 0;
  nvrtcGetCUBINSize(program, &cubin);
  nvrtcDestroyProgram(&program);
  std::printf("%s%s, %zu bytes of cubin\n", log.c_str(), nvrtcGetErrorString(result), cubin);
  return result == NVRTC_SUCCESS && size <= 1 && cubin > 0 ? 0 : 1;
}
