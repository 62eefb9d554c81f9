from runnel_script import current

from ._calls import Error


def link(key):
    """The address that answers the Approval or Callback step with this key, in this run and pass."""
    links = current.run.job["features"].get("links", {})
    if key not in links:
        raise Error(f'There is no link "{key}" here. Only an Approval or a Callback has one, and one in a loop only within it.')
    return links[key]
