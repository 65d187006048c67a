/** Uses a fixed seed. With `FUZZ=N` in the environment, uses a random seed and N times `numRuns`. */
export function getPropertyTestOptions(numRuns: number): { numRuns: number; seed?: number } {
  const runMultiplier = Number(process.env.FUZZ);
  return runMultiplier ? { numRuns: runMultiplier * numRuns } : { numRuns, seed: 1 };
}
