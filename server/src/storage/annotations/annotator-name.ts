import { contributes } from '../../../../package.json';
import { InputError } from '../../errors/input-error';

const { pattern, patternErrorMessage } = contributes.configuration.properties['discourse.annotator'];
const WINDOWS_DEVICE_PATTERN = /^(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³])(?:\.|$)/i;

/**
 * Returns `name` in NFC, or undefined if it is empty. Throws unless it is a directory name on every system.
 * `source` is the setting or option, for the error message.
 */
export function parseAnnotatorName(name: string, source: string): string | undefined {
  const prefix = `${source}: ${JSON.stringify(name)} is not a valid name.`;
  if (!new RegExp(pattern, 'u').test(name)) throw new InputError(`${prefix} ${patternErrorMessage}`);
  if (WINDOWS_DEVICE_PATTERN.test(name)) throw new InputError(`${prefix} Windows reserves it for a device.`);
  return name.normalize() || undefined;
}
