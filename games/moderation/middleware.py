from khouki_site.common.middleware import Handler


def sanctions(get_response: Handler) -> Handler:
    return get_response
