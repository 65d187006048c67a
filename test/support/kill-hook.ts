// For `node --import`: sends SIGKILL to the process at kill point number KILL_POINT_INDEX. There is a kill point
// before and after each rename and deletion, which are the steps of an atomic write that a reader can observe.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

let remainingCount = Number(process.env.KILL_POINT_INDEX);

function passKillPoint(): void {
  if (remainingCount-- === 0) process.kill(process.pid, 'SIGKILL');
}

for (const name of ['renameSync', 'rmSync'] as const) {
  const original = fs[name] as (...args: unknown[]) => void;
  fs[name] = (...args: unknown[]) => {
    passKillPoint();
    original(...args);
    passKillPoint();
  };
}
syncBuiltinESMExports();
