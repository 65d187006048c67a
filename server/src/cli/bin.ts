#!/usr/bin/env node
// V8 caches the bytecode only of the modules that load after `enableCompileCache`, so `main` is imported dynamically.
// eslint-disable-next-line n/no-unsupported-features/node-builtins -- Node has both since 22.10, as experimental.
import { enableCompileCache, flushCompileCache } from 'node:module';
import { getCacheDirectory } from '../storage/cache-directory';

const FLUSH_DELAY_MS = 2000;

// Not Node's default directory, which is in a temporary directory that other users can write to.
enableCompileCache(getCacheDirectory('bytecode'));
// Node writes the cache only on exit, and an editor may kill its language server.
setTimeout(flushCompileCache, FLUSH_DELAY_MS).unref();
await import('./main');
