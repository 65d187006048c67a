const BAR_WIDTH = 30;

export interface ProgressBar {
  update(completedCount: number): void;
  /** Erases the bar, before a message or at the end. */
  clear(): void;
}

/** Returns undefined unless stderr is a terminal and stdout is not. */
export async function createProgressBar(
  totalCount: number,
  itemName: string,
): Promise<ProgressBar | undefined> {
  if (totalCount < 2 || !process.stderr.isTTY || process.stdout.isTTY) return undefined;
  const updateLine = (await import('log-update')).createLogUpdate(process.stderr, { showCursor: true });
  return {
    update: (completedCount) =>
      updateLine(
        `${'█'.repeat(Math.round((BAR_WIDTH * completedCount) / totalCount)).padEnd(BAR_WIDTH, '░')} ${completedCount} of ${totalCount} ${itemName}`,
      ),
    clear: () => updateLine.clear(),
  };
}
