// Tasks' results in Redis. Each has one name and is stored only if that name is free, so a task that runs twice
// counts once.
import type { Redis } from 'ioredis';
import type { Task } from './tasks.ts';

/** The keys that hold a job. */
export function keysOf(job: string) {
  const key = (part: string): string => `isolith:job:${job}:${part}`;
  return {
    record: key('record'),
    summary: key('summary'),
    /** Expires when the job has been left alone for as long as its value says. */
    lease: key('lease'),
    /** For each unfinished entry, how many of its tasks have no result. */
    left: key('left'),
    results: key('results'),
    /** For each entry that failed, the cause. */
    failures: key('failures'),
    blobs: key('blobs'),
  };
}

/** Ends a script with 0 unless the result is still wanted. KEYS: left, failures, results, lease. ARGV: entry, tile, name. */
const UNLESS_WANTED = `
if redis.call('HEXISTS', KEYS[1], ARGV[1]) == 0 or redis.call('HEXISTS', KEYS[2], ARGV[1]) == 1
  or redis.call('HEXISTS', KEYS[3], ARGV[2]) == 1 or redis.call('HEXISTS', KEYS[3], ARGV[3]) == 1 then return 0 end`;

const STORE = `${UNLESS_WANTED}
redis.call('HSET', KEYS[3], ARGV[3], ARGV[4])
redis.call('HINCRBY', KEYS[1], ARGV[1], -1)
local keep = redis.call('GET', KEYS[4])
if keep then redis.call('PEXPIRE', KEYS[4], keep) end
return 1`;

const FAIL = `${UNLESS_WANTED}
return redis.call('HSET', KEYS[2], ARGV[1], ARGV[4])`;

const REPLACE_FILMS = `${UNLESS_WANTED}
redis.call('HSET', KEYS[3], ARGV[2], ARGV[4])
for piece = 0, ARGV[5] - 1 do redis.call('HDEL', KEYS[3], ARGV[2] .. '-' .. piece) end
return 1`;

export class Results {
  readonly #redis: Redis;

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  /** False if the task has a result already, or if its entry has ended. */
  isWanted(task: Task): Promise<boolean> {
    return this.#run(`${UNLESS_WANTED} return 1`, task);
  }

  store(task: Task, bytes: Buffer): Promise<boolean> {
    return this.#run(STORE, task, bytes);
  }

  /** Ends the task's entry, unless another delivery of the task has succeeded. */
  fail(task: Task, cause: string): Promise<boolean> {
    return this.#run(FAIL, task, cause);
  }

  /** Swaps the films of a tile's tasks for its developed pixels, in one step. */
  replaceFilms(tasks: readonly Task[], tile: Buffer): Promise<boolean> {
    return this.#run(REPLACE_FILMS, { ...tasks[0], name: tasks[0].tileName }, tile, tasks.length);
  }

  read(job: string, names: readonly string[]): Promise<(Buffer | null)[]> {
    return this.#redis.hmgetBuffer(keysOf(job).results, ...names);
  }

  names(job: string): Promise<string[]> {
    return this.#redis.hkeys(keysOf(job).results);
  }

  failureOf({ job, entry }: Task): Promise<string | null> {
    return this.#redis.hget(keysOf(job).failures, entry);
  }

  async #run(
    script: string,
    { job, entry, tileName, name }: Task,
    ...values: (string | Buffer | number)[]
  ): Promise<boolean> {
    const { left, failures, results, lease } = keysOf(job);
    return (await this.#redis.eval(script, 4, left, failures, results, lease, entry, tileName, name, ...values)) === 1;
  }
}
