// For `node --import`. Each worker thread computes forever instead of its task, and appends to a heartbeat file.
import { appendFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isMainThread } from 'node:worker_threads';

if (!isMainThread) for (;;) appendFileSync(join(homedir(), 'heartbeat'), '.');
