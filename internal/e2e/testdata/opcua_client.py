"""A test's OPC UA client: asyncua, which shares no code with the server. Each line in is answered by a line of JSON."""

import asyncio
import json
import sys

from asyncua import Client, ua


class Changes:
    def __init__(self):
        self.latest = {}

    def datachange_notification(self, node, _value, data):
        self.latest[node.nodeid.Identifier] = shown(data.monitored_item.Value)


def shown(value):
    return {"Value": value.Value.Value, "Quality": value.StatusCode.name}


async def variables(node):
    found = await node.get_variables()
    for child in await node.get_children(nodeclassmask=ua.NodeClass.Object):
        found += await variables(child)
    return found


async def refusal(attempt):
    try:
        await attempt
    except ua.UaStatusCodeError as error:
        return {"Quality": ua.StatusCode(error.code).name}
    return {"Quality": "Good"}


async def main(url, instrument):
    async with Client(url, timeout=60) as client:
        namespace = await client.get_namespace_index("urn:spectrad")
        root = await client.nodes.objects.get_child(f"{namespace}:{instrument}")
        nodes = await variables(root)
        changes = Changes()
        subscription = await client.create_subscription(50, changes)
        await subscription.subscribe_data_change(nodes)
        while command := (await asyncio.to_thread(sys.stdin.readline)).strip():
            if command == "read":
                values = await client.read_attributes(nodes)
                answer = {node.nodeid.Identifier: shown(value) for node, value in zip(nodes, values)}
            elif command == "heard":
                answer = changes.latest
            else:
                await client.open_secure_channel(renew=True)
                answer = {
                    "write": await refusal(nodes[0].write_value("ready")),
                    "write standard": await refusal(client.nodes.namespace_array.write_value(["x"])),
                    "call": await refusal(root.call_method(ua.NodeId.from_string("i=11492"))),
                    "add": await refusal(root.add_folder(namespace, "new")),
                    "too many": await refusal(client.read_attributes(nodes[:1] * 1001)),
                    "many": await refusal(client.read_attributes(nodes[:1] * 1000)),
                }
            print(json.dumps(answer), flush=True)


asyncio.run(main(*sys.argv[1:]))
