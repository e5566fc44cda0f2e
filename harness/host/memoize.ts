/** Does the work once for each key. A promise is shared while it is pending, and stays if it rejects. */
export function memoize<Args extends unknown[], Result>(
  keyOf: (...args: Args) => string,
  work: (...args: Args) => Result,
): (...args: Args) => Result {
  const results = new Map<string, Result>();
  return (...args) => {
    const key = keyOf(...args);
    if (!results.has(key)) results.set(key, work(...args));
    return results.get(key) as Result;
  };
}

export const once = <Result>(work: () => Result): (() => Result) => memoize(() => '', work);
