# One part, made from one template.
def plan: {parts: [{name: "plugin", templates: ["plugin"], input: (.resource | .spec + {name: .metadata.name})}]};

def finish: .object;
