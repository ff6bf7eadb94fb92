import { existsSync } from 'node:fs';

/** On Linux a Vulkan driver reaches hardware through one of these: Mesa's, NVIDIA's, WSL's, and Arm's and Qualcomm's. */
const GPU_DEVICE_FILES = ['/dev/dri', '/dev/nvidiactl', '/dev/dxg', '/dev/mali0', '/dev/kgsl-3d0'];

/** False where there plainly is no GPU, so that Dawn, which is slow to load and warns about drivers, is left alone. */
export const mayHaveHardwareGpu = (): boolean =>
  process.platform !== 'linux' || GPU_DEVICE_FILES.some((path) => existsSync(path));
