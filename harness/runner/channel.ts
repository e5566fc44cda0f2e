import { BroadcastChannel } from 'node:worker_threads';
import { type ChannelOptions, createBirpc } from 'birpc';
import type { Services } from '../host/supervisor.ts';

function channelOptions(channel: BroadcastChannel): ChannelOptions & { timeout: number } {
  return {
    post: (message) => channel.postMessage(message),
    on: (receive) => {
      channel.onmessage = (event) => receive((event as { data: unknown }).data);
    },
    // Launches have their own time-out.
    timeout: -1,
  };
}

/** In the main thread. Returns the function that stops serving. */
export function serve(name: string, services: Services): () => void {
  const channel = new BroadcastChannel(name);
  const rpc = createBirpc(services, channelOptions(channel));
  return () => {
    channel.onmessage = () => {};
    rpc.$close();
    channel.unref();
  };
}

/** In vitest's worker. */
export function connect(name: string): Services {
  const remote = createBirpc<Services>({}, channelOptions(new BroadcastChannel(name)));
  return { launch: (command) => remote.launch(command), folder: (kind) => remote.folder(kind) };
}
