import { GenerationalCache } from '../../text/generational-cache';

/** Caches results and not promises, so that an aborted computation leaves no entry and fails no other caller. */
export class ResultCache<Value> {
  private readonly slots = new GenerationalCache<{ value?: Value }>();

  /** A hit is returned synchronously, since a book has thousands for each keystroke. */
  getOrCompute(key: string, compute: () => Promise<Value>): Value | Promise<Value> {
    const slot = this.slots.getOrCompute(key, () => ({}));
    return slot.value ?? compute().then((value) => (slot.value ??= value));
  }

  evictUnused(): void {
    this.slots.evictUnused();
  }
}
