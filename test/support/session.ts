import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';

/** A Responses API endpoint on loopback. Its first answer asks for one shell command, and its second ends the turn. */
async function startScriptedModel(command) {
  const answers = [
    {
      type: 'function_call',
      call_id: 'call',
      name: 'exec_command',
      arguments: JSON.stringify({ cmd: command, yield_time_ms: 30_000 }),
    },
    { type: 'message', role: 'assistant', id: 'message', content: [{ type: 'output_text', text: 'Finished.' }] },
  ];
  const server = http.createServer(async (request, response) => {
    await text(request);
    const item = request.url.endsWith('/responses') && answers.shift();
    if (!item) return response.writeHead(404).end();
    const send = (type, fields) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    send('response.created', { response: { id: 'response' } });
    send('response.output_item.done', { item });
    send('response.completed', { response: { id: 'response' } });
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, finished: () => answers.length === 0 };
}

/** Has a real `codex exec` session try a command in the lab's project. False where Codex refuses to start. */
export async function runSession(lab, codex, command, profile) {
  const model = await startScriptedModel(lab.fill(command));
  const settings = {
    model_provider: '"scripted"',
    'model_providers.scripted': `{name="scripted",base_url="http://127.0.0.1:${model.server.address().port}/v1",wire_api="responses",request_max_retries=0,stream_max_retries=0}`,
    // These three keep Codex off the network and out of auth.json.
    'features.plugins': 'false',
    'analytics.enabled': 'false',
    cli_auth_credentials_store: '"ephemeral"',
  };
  const overrides = Object.entries(settings).flatMap((pair) => ['-c', pair.join('=')]);
  await lab.start(
    [
      codex,
      'exec',
      '--skip-git-repo-check',
      '--ephemeral',
      '-m',
      'scripted',
      ...(profile ? ['-p', profile] : []),
      ...overrides,
      'Go.',
    ],
    // No pipes: a session now and then leaves a helper behind, which could hold them open.
    { cwd: lab.project, timeout: 60_000, stdout: 'ignore', stderr: 'ignore' },
  );
  model.server.closeAllConnections();
  model.server.close();
  return model.finished();
}
