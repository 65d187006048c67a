import { name, version } from '../package.json';

/** The platforms, as `process.platform` and `process.arch`, for which ONNX Runtime has a native library. */
export const NATIVE_TARGETS = ['darwin-arm64', 'linux-arm64', 'linux-x64', 'win32-arm64', 'win32-x64'];
/** Runs on every platform, with ONNX Runtime in WebAssembly. */
export const UNIVERSAL_TARGET = 'universal';
export const ALL_TARGETS = [...NATIVE_TARGETS, UNIVERSAL_TARGET];
export const HOST_TARGET =
  NATIVE_TARGETS.find((target) => target === `${process.platform}-${process.arch}`) ?? UNIVERSAL_TARGET;

export function getVsixName(target: string): string {
  return target === UNIVERSAL_TARGET ? `${name}-${version}.vsix` : `${name}-${target}-${version}.vsix`;
}
