import { type Browser, chromium } from 'playwright-core';
import { PROGRAMS } from './programs.mjs';

const SOFTWARE_WEBGPU = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-webgpu-adapter=swiftshader',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
];

/** Starts Chromium with WebGPU on SwiftShader, or without WebGPU. The caller closes it. */
export const launchBrowser = ({ webgpu = true } = {}): Promise<Browser> =>
  chromium.launch({
    executablePath: PROGRAMS.chromium.find(),
    args: ['--disable-quic', ...(webgpu ? SOFTWARE_WEBGPU : ['--disable-gpu', '--disable-features=WebGPUService'])],
  });
