import { type Browser, chromium } from 'playwright-core';
import { PROGRAMS } from './programs.mjs';

const SOFTWARE_WEBGPU = [
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-webgpu-adapter=swiftshader',
  '--use-vulkan=swiftshader',
  '--use-angle=swiftshader',
  // Debian turns it on, and SwiftShader would compile shaders for the page's own text and boxes.
  '--disable-gpu-rasterization',
];

const HARDWARE_WEBGPU = [
  '--no-sandbox',
  '--enable-unsafe-webgpu',
  '--enable-features=Vulkan',
  '--use-angle=vulkan',
  '--disable-vulkan-surface',
  '--ignore-gpu-blocklist',
  '--enable-gpu',
];

/** Chromium reads only the last list of disabled features, so this one has those of Playwright's that call home. */
const UNWANTED_FEATURES = [
  'AimEnabled',
  'MediaRouter',
  'NetworkTimeServiceQuerying',
  'OptimizationHints',
  // Each new profile would spend most of a second on pages for an address bar that is never shown.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
  'SpareRendererForSitePerProcess',
];

/** For Chromium with WebGPU on SwiftShader, or without WebGPU. */
export const chromiumOptions = ({ webgpu = true } = {}) => ({
  executablePath: PROGRAMS.chromium.find(),
  args: [
    '--disable-quic',
    ...(webgpu ? SOFTWARE_WEBGPU : ['--disable-gpu']),
    `--disable-features=${webgpu ? '' : 'WebGPUService,'}${UNWANTED_FEATURES}`,
  ],
});

/** The caller closes it. */
export const launchBrowser = (options?: { webgpu?: boolean }): Promise<Browser> =>
  chromium.launch(chromiumOptions(options));

/** Starts Chromium on the machine's GPU, with the driver's cache of kernels in this folder if one is given. */
export function launchOnHardware(driverCache?: string): Promise<Browser> {
  const caches = driverCache && { __GL_SHADER_DISK_CACHE_PATH: driverCache, MESA_SHADER_CACHE_DIR: driverCache };
  const env = { ...process.env, ...caches };
  return chromium.launch({ executablePath: PROGRAMS.chromium.find(), args: HARDWARE_WEBGPU, env });
}
