type Tensor = Int8Array | Float32Array;

/** Returns a view of the rows `start` to `end`, exclusive, of a matrix with `width` columns. */
export function getRows<T extends Tensor>(matrix: T, width: number, start: number, end = start + 1): T {
  return matrix.subarray(start * width, end * width) as T;
}

export function concatenateTensors<T extends Tensor>(
  type: new (length: number) => T,
  parts: readonly T[],
): T {
  const result = new type(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    result.set(part, offset);
    offset += part.length;
  }
  return result;
}
