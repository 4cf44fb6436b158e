from oracle.beliefs import Source


def independent(count, name="site", **facts):
    return [Source.of(url=f"https://{name}{number}.org/page", **facts) for number in range(count)]
