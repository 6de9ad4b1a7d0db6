// Questions about a graph of dependencies, for the tests that keep the sources in layers. A graph
// maps each node to those that it uses. A node that is not a key uses nothing.

/**
 * One cycle, as a path whose last node is its first, or undefined if there is none.
 * @param {Map<string, string[]>} graph
 * @returns {string[] | undefined}
 */
export function findCycle(graph) {
  const cleared = new Set();
  const search = (nodes, path) => {
    for (const node of nodes) {
      if (path.includes(node)) return [...path.slice(path.indexOf(node)), node];
      if (cleared.has(node)) continue;
      const cycle = search(graph.get(node) ?? [], [...path, node]);
      if (cycle) return cycle;
      cleared.add(node);
    }
    return undefined;
  };
  return search(graph.keys(), []);
}

/**
 * Each use that crosses from one layer to another without leave, as "user -> used".
 * @param {Map<string, string[]>} graph
 * @param {(node: string) => string} layerOf
 * @param {Map<string, string[]>} allowed The other layers that each layer may use.
 * @returns {string[]}
 */
export function findForbidden(graph, layerOf, allowed) {
  return [...graph].flatMap(([user, uses]) => {
    const open = [layerOf(user), ...(allowed.get(layerOf(user)) ?? [])];
    return uses.filter((used) => !open.includes(layerOf(used))).map((used) => `${user} -> ${used}`);
  });
}
